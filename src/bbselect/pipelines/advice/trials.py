"""What the advisors make of problems that they have not seen, and of plainly different ones."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from bbselect.advice.advisor import Advisor
from bbselect.advice.design import shifted
from bbselect.arrays import Floats
from bbselect.assessment.progress import no_progress, record_all
from bbselect.datasets.advisors import Advisors
from bbselect.pipelines.advice.nodes import Cases, samples
from bbselect.pipelines.advice.parameters import AdviceParameters
from bbselect.pipelines.splits import group_of
from bbselect.selection.gap import achieved, charged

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
    for names, points, values in samples(unseen, advisor.cells, _UNSEEN_DESIGNS):
        judgement = advisor.judge([(points, values)])
        results = unseen.results.loc[names]
        aocc = results["aocc"][judgement.expected.columns]
        free, final = (achieved(results[m], judgement.algorithm) for m in ("aocc", "final_score"))
        share = min((len(points) + 1) / advisor.measurement.budget, 1.0)
        errors = np.abs(aocc.to_numpy() - judgement.expected) / judgement.uncertainty
        yield pd.DataFrame(
            {
                "dimension": advisor.dimension,
                "problem": names,
                "kind": unseen.definitions.loc[names, "kind"].to_numpy(),
                "verdict": judgement.verdict,
                "algorithm": judgement.algorithm,
                "free": free,
                "charged": charged(free, final, share) + share * _sample_scores(values),
                "unguarded": achieved(aocc, judgement.expected.idxmax(axis=1)),
                "sbs": aocc[advisor.sbs].to_numpy(),
                "vbs": aocc.max(axis=1).to_numpy(),
                "covered": (errors <= 2).mean(axis=1),
            }
        )


def _sample_scores(values: Floats) -> Floats:
    """The AOCC of each sample (m, n) as a run of its own."""
    progress = no_progress(*values.shape)
    for run, precisions in enumerate(values):
        record_all(progress, run, precisions)
    return progress.aocc


def try_oddities(advisors: Advisors, parameters: AdviceParameters) -> pd.DataFrame:
    """The verdicts on some draws of each."""
    tables = []
    for dimension, advisor in advisors.items():
        random = np.random.default_rng([parameters.seed, dimension])
        for draw in range(_DRAWS):
            points = shifted(advisor.cells, _UNSEEN_DESIGNS + draw)
            offsets = points - random.uniform(-2, 2, dimension)
            values = np.array([function(offsets, random) for function in ODDITIES.values()])
            verdict = advisor.judge([(points, values)]).verdict
            columns = {"dimension": dimension, "function": list(ODDITIES), "verdict": verdict}
            tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)
