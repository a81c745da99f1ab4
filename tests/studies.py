"""A study of seconds, run through Kedro and its hooks in a folder of the user's."""

from tests.commands import run_here, write_conf

UP_TO_MODELING = "generation,performance,features,feature_selection,instance_selection,modeling"
_TINY = {
    "generation": {
        "dimensions": [2],
        "with_few_components": 3,
        "with_many_components": 0,
        "bbob_instances": 0,
    },
    "performance": {
        "algorithms": ["ConfiguredPSO", "DifferentialEvolution"],
        "runs": 2,
        "budget_factor": 30,
    },
    "features": {"points_factor": 50, "repeats": 1},
    "instance_selection": {"methods": ["random"], "sizes": [5], "repetitions": [2]},
}


class Study:
    def __init__(self, folder):
        self.folder = folder
        write_conf(folder, "base", parameters=_TINY)

    def configure(self, **parameters):
        write_conf(self.folder, "local", parameters=parameters)

    def run(self, pipelines, params="", *options, status=0):
        params = ",".join(filter(None, ["workers=1", params]))
        result = run_here(self.folder, "--pipelines", pipelines, "--params", params, *options)
        assert result.exit_code == status, result.output
        return result.output

    def error(self, *arguments):
        """The message of a run that must fail."""
        return self.run(*arguments, status=1).split("\nError: ")[-1].removeprefix("Error: ")

    def table(self, name):
        import pandas as pd  # not before conftest has limited NumPy's threads

        (file,) = self.folder.glob(f"data/0*/{name}.parquet")
        return pd.read_parquet(file)

    def shards(self, name="runs"):
        """When each was written."""
        files = self.folder.glob(f"data/0*/{name}/*.parquet")
        return {file.name: file.stat().st_mtime_ns for file in files}
