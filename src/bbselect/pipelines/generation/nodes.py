import pandas as pd

from bbselect.errors import InputError
from bbselect.formats.problem_folder import ProblemDefinitions
from bbselect.pipelines.generation.parameters import GenerationParameters
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.sampling import FUNCTIONS, bbob_name, random_problem, rescaled_bbob
from bbselect.problems.table import to_table


def generate_problems(
    parameters: GenerationParameters, given: ProblemDefinitions | None = None
) -> pd.DataFrame:
    """In each dimension the BBOB instances, and the given mixtures or else random ones."""
    tables = []
    for dimension in sorted(parameters.dimensions):
        mixtures = (
            given.problems(dimension, parameters.first_of_folder)
            if given
            else _random_mixtures(dimension, parameters)
        )
        by_kind = {"bbob": _bbob(dimension, parameters.bbob_instances), "generated": mixtures}
        tables += [to_table(problems, kind) for kind, problems in by_kind.items() if problems]
    if not tables:
        raise InputError("The counts in `generation` give no problem at all.")
    return pd.concat(tables, ignore_index=True)


def _bbob(dimension: int, instances: int) -> dict[str, ManyAffine]:
    return {
        bbob_name(function, instance): rescaled_bbob(dimension, function, instance)
        for function in range(1, FUNCTIONS + 1)
        for instance in range(1, instances + 1)
    }


def _random_mixtures(dimension: int, parameters: GenerationParameters) -> dict[str, ManyAffine]:
    return {
        f"k{components:02}-{number:04}": random_problem(
            dimension, components, number, parameters.seed
        )
        for components, count in parameters.counts.items()
        for number in range(count)
    }
