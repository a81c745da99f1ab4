"""`python -m benchmarks.rounds [--validation] [--papers]`: what choosing the runs in rounds saves.

No optimizer runs. The rounds are replayed on the shipped results, of which each sees only those
that it has asked for. The black-box features are computed once, and kept in `data/rounds`.
"""

from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from bbselect.datasets.shards import ShardDataset
from bbselect.problems.table import KEY
from bbselect.selection.feature_sources import feature_table
from bbselect.selection.pruning import audit_features
from bbselect.selection.rounds.choice import RoundDesign
from bbselect.selection.rounds.joint_model import completed
from bbselect.selection.scoring import Score
from bbselect.selection.selectors import CLASSIFIER, REGRESSION, fit_selector
from bbselect.selection.study.split import Split, split_problems
from bbselect.workflow.table_shards import black_box_shards

SHIPPED = Path("data/shipped")
REFERENCE, HALF, CANDIDATES, FEW_CANDIDATES = 600, 300, 3000, 1000
_SAMPLING = {"engine": "compiled", "points_factor": 500, "repeats": 5, "seed": 0}
_ODD_RUNS = 7 / 15  # their share of a mixture's runs


def replay(design: RoundDesign, features: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """Return the table that a selector learns from after these rounds."""
    known = results * np.nan
    for number in range(1, design.count + 1):
        known = known.mask(design.choose(number, features, known), results)
    known = known.dropna(how="all")
    return completed(features.loc[known.index], known)


def training_tables(
    split: Split, solvers: int, features: pd.DataFrame, seed: int
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each way to spend the runs, with its results. The first is the reference."""
    rows = np.random.default_rng([seed, split.dimension]).permutation(split.pool)[:CANDIDATES]
    results, odd = (split.measure(solvers, name).iloc[rows] for name in ("aocc", "aocc_odd_runs"))
    yield f"{REFERENCE} random problems", results[:REFERENCE]
    yield f"{HALF} random problems", results[:HALF]
    yield "random problems, 7 of 15 runs", odd[: int(HALF / _ODD_RUNS)]
    every_optimizer = RoundDesign(HALF, seed=seed, least_promise=0)
    yield "rounds, every optimizer", replay(every_optimizer, features.iloc[rows], results)
    for count in (FEW_CANDIDATES, CANDIDATES):
        known = replay(RoundDesign(HALF, seed=seed), features.iloc[rows[:count]], results[:count])
        yield f"rounds among {count:,}", known


def compare(split: Split, solvers: int, kind: str, repetitions: int) -> None:
    features = split.ela
    choices: dict[str, list[pd.Series]] = {}
    for seed in range(repetitions):
        for name, results in training_tables(split, solvers, features, seed):
            selector = fit_selector(kind, features.loc[results.index], results)
            choices.setdefault(name, []).append(selector.select(features.iloc[split.test]))
    tested, sbs = split.test_results(solvers), split.sbs(solvers)
    scores = {name: Score.of(tested, chosen, sbs) for name, chosen in choices.items()}
    reference = next(iter(scores.values())).selector
    for name, score in scores.items():
        closed, lead = (
            100 * np.array(score.lead(split.test_groups, it)) for it in (None, reference)
        )
        print(
            f"| {split.dimension}d, {solvers} optimizers | {name} |",
            "{:.1f}% ({:.1f} to {:.1f}) | {:+.1f} ({:+.1f} to {:+.1f}) |".format(*closed, *lead),
            flush=True,
        )


def black_box_features(problems: pd.DataFrame) -> pd.DataFrame:
    shards = ShardDataset("data/rounds/selector_feature_shards")
    shards.save(black_box_shards(problems, _SAMPLING))
    return feature_table("black_box", pd.DataFrame(), shards.load())


def papers_features() -> pd.DataFrame:
    features = pd.read_parquet(SHIPPED / "features.parquet")
    values = features.drop(columns=[*KEY, "engine"]).astype(float)
    audit = audit_features(values, 0.9, dimensions=features["dimension"])
    return features[KEY].join(values[audit.loc[audit["status"] == "kept", "feature"]])


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--validation", action="store_true", help="leave the test problems alone")
    parser.add_argument("--papers", action="store_true", help="the paper's selector and features")
    parser.add_argument("--repetitions", type=int, default=10)
    options = parser.parse_args()
    problems, performance = (
        pd.read_parquet(SHIPPED / f"{name}.parquet") for name in ("problems", "performance")
    )
    features = papers_features() if options.papers else black_box_features(problems)
    kind = CLASSIFIER if options.papers else REGRESSION
    portfolio = sorted(set(performance["algorithm"]) - {"modcma"})
    score_on = "validation" if options.validation else "test"
    print(f"| study | training | gap closed | lead over {REFERENCE} random |\n|---|---|---|---|")
    for split in split_problems(problems, features, performance, portfolio, score_on):
        for solvers in [len(portfolio)] if options.papers else split.portfolios:
            compare(split, solvers, kind, options.repetitions)


if __name__ == "__main__":
    main()
