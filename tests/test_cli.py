import sys

import pytest

from bbselect.cli import COMMANDS
from tests.commands import output_of, run_here, write_conf


def refusal(folder, *arguments):
    """Under `smoke`, so that a mistake which slips through starts no long run."""
    result = run_here(folder, "--env=smoke", *arguments)
    assert result.exit_code == 1
    assert len(result.output.splitlines()) <= 3
    assert not list(folder.rglob("*.parquet"))
    return result.output


def test_help_lists_every_command_and_imports_none(tmp_path):
    script = (
        "import sys; from bbselect.cli import cli; cli(['--help'], standalone_mode=False);"
        "assert not {'kedro', 'numpy', 'pandas'} & sys.modules.keys()"
    )
    printed = output_of(sys.executable, "-c", script, cwd=tmp_path)
    assert all(f"\n  {name} " in printed for name in COMMANDS)


def test_run_has_the_options_of_kedro_run(tmp_path):
    from kedro.framework.cli.project import run

    printed = run_here(tmp_path, "--help").output
    assert all(option.opts[0] in printed for option in run.params)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--params performance.rnus=3", "performance.rnus. Did you mean 'runs'?"),
        ("--params perfomance.runs=3", "Did you mean 'performance'?"),
        ("--params own_data.features.colums=a", "Did you mean 'columns'?"),
        ("--params datadir=here", "Did you mean 'data_dir'?"),
        ("--params performance.runs=0", "performance.runs is 0"),
        ("--params performance=3", "performance is 3"),
        ("--params generation.dimensions=41", "generation.dimensions.0 is 41"),
        ("--params performance.algorithms=modcmaa", "Did you mean 'modcma'?"),
        ("--params workers=0", "workers must be a whole number"),
        ("--params generation.with_few_components=0", "sets of 24 need 72"),
        ("--params problem_folder=nowhere", "no problem folder"),
        ("--pipelines modelling", "Did you mean 'modeling'?"),
        ("--nodes train_selector", "Did you mean 'train_selectors'?"),
        ("--to-outputs gapclosed", "Did you mean 'gap_closed'?"),
        ("--env smok", "Did you mean 'smoke'?"),
        ("--pipelines feature_selection", "--pipelines generation,features"),
        ("--pipelines own_data", "set features_file"),
    ],
)
def test_a_mistake_on_the_command_line_is_named(tmp_path, arguments, message):
    assert message in refusal(tmp_path, *arguments.split())


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"parameters": "performance:\n  runs: 3\n seed: 1\n"}, "parameters.yml, line 3"),
        ({"parameters": "performance:\n\truns: 3\n"}, "parameters.yml, line 2"),
        ({"parameters": "- runs\n"}, "`name: value`"),
        ({"parameters": "performance: {runs: 1}\nperformance: {seed: 1}"}, "duplicate key"),
        ({"parameters": "performance:\n  runs: ${nothing}\n"}, "'nothing' not found"),
        ({"parameters": "data_dir: here\n"}, "data_dir belongs in"),
        ({"globals": "wokers: 2\n"}, "Did you mean 'workers'?"),
    ],
)
def test_a_mistake_in_yaml_is_named(tmp_path, files, message):
    write_conf(tmp_path, "local", **files)
    assert message in refusal(tmp_path)


def test_names_are_checked_in_pipelines_that_share_steps(tmp_path):
    arguments = ["--pipelines=advice,selector_study", "--to-outputs=advisor"]
    assert "Did you mean 'advisors'?" in refusal(tmp_path, *arguments)
