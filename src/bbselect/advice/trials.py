"""Try an advisor on problems that it has not seen, and on functions unlike any of them."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd

from bbselect.advice.advisor import Advisor, Judgement
from bbselect.advice.design import POINTS_FACTOR, shifted
from bbselect.advice.resolution import probe_points, probe_size, resolves_steps
from bbselect.advice.training import Cases
from bbselect.arrays import Floats, Ints
from bbselect.problems.box import LOWER, UPPER, Box
from bbselect.running.recorders import hitting_times_of
from bbselect.selection.gap import achieved
from bbselect.selection.scoring import Score
from bbselect.selection.splits import group_of

_UNSEEN_DESIGNS = 1000  # no design with this seed or a higher one is used in training
_DRAWS = 20

# Maps offsets (n, d) from a random centre, and a generator, to values (n,).
_Shape = Callable[[Floats, np.random.Generator], Floats]

OUT_OF_DISTRIBUTION: dict[str, _Shape] = {
    "white noise": lambda x, random: random.normal(size=len(x)),
    "a constant": lambda x, _: np.zeros(len(x)),
    "a needle in a plateau": lambda x, _: -1.0 * (np.square(x).mean(axis=1) < 0.1),
    "a single step": lambda x, _: np.sign(x.sum(axis=1)),
    "one coordinate matters": lambda x, _: np.square(x[:, 0]),
    "a dome": lambda x, _: -np.square(x).sum(axis=1),
    "a bowl with a death penalty": lambda x, _: np.square(x).sum(axis=1) + 1e9 * (x[:, 0] > 1),
}


def held_out_trials(advisor: Advisor, unseen: Cases) -> pd.DataFrame:
    """Return for each problem the verdict, and the AOCC of the advice, the SBS and the VBS."""
    groups = pd.Series(group_of(unseen.table), unseen.definitions.index, name="group")
    return pd.concat(_trials(advisor, unseen)).join(groups, on="problem")


def _trials(advisor: Advisor, unseen: Cases) -> Iterator[pd.DataFrame]:
    problems = unseen.problems
    for names, points, values in unseen.samples(_default_cells(advisor), _UNSEEN_DESIGNS):
        judgement = _judge(advisor, points, values, [problems[name] for name in names])
        results = unseen.results.loc[names]
        aocc = results["aocc"][judgement.expected.columns]
        score = Score.of(aocc, judgement.algorithm, advisor.sbs)
        final_score = achieved(results["final_score"], judgement.algorithm)
        share = min((len(points) + probe_size(advisor.dimension)) / advisor.budget, 1.0)
        sample_aocc = share * hitting_times_of(values).aocc
        errors = np.abs(aocc.to_numpy() - judgement.expected) / judgement.uncertainty
        yield pd.DataFrame(
            {
                "dimension": advisor.dimension,
                "problem": names,
                "kind": unseen.definitions.loc[names, "kind"].to_numpy(),
                "verdict": judgement.verdict,
                "algorithm": judgement.algorithm,
                "free": score.selector,
                "charged": score.charged(final_score, share).selector + sample_aocc,
                "unguarded": achieved(aocc, judgement.expected.idxmax(axis=1)),
                "sbs": score.sbs,
                "vbs": score.vbs,
                "covered": (errors <= 2).mean(axis=1),
            }
        )


def _default_cells(advisor: Advisor) -> Ints:
    """Return the part of the design that `recommend` evaluates by default, beside its probe."""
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


def out_of_distribution_trials(advisor: Advisor, seed: int) -> pd.DataFrame:
    """Return the verdicts on several random draws of each function in `OUT_OF_DISTRIBUTION`."""
    dimension, tables = advisor.dimension, []
    random = np.random.default_rng([seed, dimension])
    for draw in range(_DRAWS):
        points = shifted(_default_cells(advisor), _UNSEEN_DESIGNS + draw)
        centre = random.uniform(-2, 2, dimension)
        functions = [_centred(shape, centre, random) for shape in OUT_OF_DISTRIBUTION.values()]
        values = np.array([function(points) for function in functions])
        verdict = _judge(advisor, points, values, functions).verdict
        names = list(OUT_OF_DISTRIBUTION)
        tables.append(pd.DataFrame({"dimension": dimension, "function": names, "verdict": verdict}))
    return pd.concat(tables, ignore_index=True)


def _centred(
    shape: _Shape, centre: Floats, random: np.random.Generator
) -> Callable[[Floats], Floats]:
    return lambda points: shape(points - centre, random)
