"""What the advisors make of problems that they have not seen, and of plainly different ones."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd

from bbselect.advice.advisor import Advisor, Judgement
from bbselect.advice.design import POINTS_FACTOR, shifted
from bbselect.advice.resolution import probe_points, probe_size, resolves_steps
from bbselect.arrays import Floats, Ints
from bbselect.datasets.advisors import Advisors
from bbselect.pipelines.advice.nodes import Cases, samples
from bbselect.pipelines.advice.parameters import AdviceParameters
from bbselect.problems.box import LOWER, UPPER, Box
from bbselect.running.recorders import hitting_times_of
from bbselect.selection.gap import achieved, charged
from bbselect.selection.splits import group_of

_UNSEEN_DESIGNS = 1000  # the first seed of those that trained nothing
_DRAWS = 20

# From offsets (n, d) from a random centre, and a generator, to values (n,).
ODDITIES: dict[str, Callable[[Floats, np.random.Generator], Floats]] = {
    "white noise": lambda x, random: random.normal(size=len(x)),
    "a constant": lambda x, _: np.zeros(len(x)),
    "a needle in a plateau": lambda x, _: -1.0 * (np.square(x).mean(axis=1) < 0.1),
    "a single step": lambda x, _: np.sign(x.sum(axis=1)),
    "one coordinate matters": lambda x, _: np.square(x[:, 0]),
    "a dome": lambda x, _: -np.square(x).sum(axis=1),
    "a bowl with a death penalty": lambda x, _: np.square(x).sum(axis=1) + 1e9 * (x[:, 0] > 1),
}


def try_advisors(tests: list[tuple[Advisor, Cases]]) -> pd.DataFrame:
    """A row for each held-out problem: the verdict, and the AOCC of following it and of others."""
    tables = []
    for advisor, unseen in tests:
        groups = pd.Series(group_of(unseen.table), unseen.definitions.index, name="group")
        tables.append(pd.concat(_trials(advisor, unseen)).join(groups, on="problem"))
    return pd.concat(tables, ignore_index=True)


def _trials(advisor: Advisor, unseen: Cases) -> Iterator[pd.DataFrame]:
    problems = unseen.problems
    for names, points, values in samples(unseen, _default_cells(advisor), _UNSEEN_DESIGNS):
        judgement = _judge(advisor, points, values, [problems[name] for name in names])
        results = unseen.results.loc[names]
        aocc = results["aocc"][judgement.expected.columns]
        free, final = (achieved(results[m], judgement.algorithm) for m in ("aocc", "final_score"))
        share = min((len(points) + probe_size(advisor.dimension)) / advisor.measurement.budget, 1.0)
        errors = np.abs(aocc.to_numpy() - judgement.expected) / judgement.uncertainty
        yield pd.DataFrame(
            {
                "dimension": advisor.dimension,
                "problem": names,
                "kind": unseen.definitions.loc[names, "kind"].to_numpy(),
                "verdict": judgement.verdict,
                "algorithm": judgement.algorithm,
                "free": free,
                "charged": charged(free, final, share) + share * hitting_times_of(values).aocc,
                "unguarded": achieved(aocc, judgement.expected.idxmax(axis=1)),
                "sbs": aocc[advisor.sbs].to_numpy(),
                "vbs": aocc.max(axis=1).to_numpy(),
                "covered": (errors <= 2).mean(axis=1),
            }
        )


def _default_cells(advisor: Advisor) -> Ints:
    """The part of the design that `recommend` evaluates by default, beside its probe."""
    return advisor.cells[: POINTS_FACTOR * advisor.dimension - probe_size(advisor.dimension)]


def _judge(
    advisor: Advisor,
    points: Floats,
    values: Floats,
    functions: Sequence[Callable[[Floats], Floats]],
) -> Judgement:
    """Judge the values (m, n) of m functions as `recommend` does, with a probe of each function."""
    box = Box.of(LOWER, UPPER, advisor.dimension)
    is_resolved = [
        resolves_steps(function(probe_points(points[row.argmin()], box)) - row.min())
        for function, row in zip(functions, values, strict=True)
    ]
    return advisor.guard(advisor.judge([(points, values)]), is_resolved)


def try_oddities(advisors: Advisors, parameters: AdviceParameters) -> pd.DataFrame:
    """The verdicts on some draws of each."""
    tables = []
    for dimension, advisor in advisors.items():
        random = np.random.default_rng([parameters.seed, dimension])
        for draw in range(_DRAWS):
            points = shifted(_default_cells(advisor), _UNSEEN_DESIGNS + draw)
            centre = random.uniform(-2, 2, dimension)
            functions = [_centred(oddity, centre, random) for oddity in ODDITIES.values()]
            values = np.array([function(points) for function in functions])
            verdict = _judge(advisor, points, values, functions).verdict
            columns = {"dimension": dimension, "function": list(ODDITIES), "verdict": verdict}
            tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def _centred(
    oddity: Callable[[Floats, np.random.Generator], Floats],
    centre: Floats,
    random: np.random.Generator,
) -> Callable[[Floats], Floats]:
    return lambda points: oddity(points - centre, random)
