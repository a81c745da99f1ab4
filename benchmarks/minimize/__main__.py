"""Compare `bb.minimize` with other packages' optimizers, side by side.

The peers' runs are made once and kept in a cache. The rows behind the tables are written to
data/minimize. Only `development` and `bbob` may guide changes: the other problems are for testing.
"""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from bbselect.errors import InputError
from bbselect.formats.problem_folder import read_problem_folder
from bbselect.optimizers.auto.optimizer import Auto
from bbselect.optimizers.auto.policy import Policy
from bbselect.reports.style import render
from benchmarks.minimize import ablation, aocc, cases, retraining, speed
from benchmarks.minimize.best_values import our_best_values, peer_best_values
from benchmarks.minimize.cache import DEFAULT_FOLDER, PeerRuns
from benchmarks.minimize.figure import shares_by_budget
from benchmarks.minimize.pairings import pairings, shares_won
from benchmarks.minimize.peers import ARRDE, BITEOPT, DUAL_ANNEALING, IPOP_CMA, PEERS, Peer

RESULTS = Path("data/minimize")
TEST_SEEDS, DEVELOPMENT_SEEDS = 5, 2
MA_BBOB_PROBLEMS = 500
# SciPy's two would take several times as long as these three together.
AOCC_PEERS = (BITEOPT, ARRDE, IPOP_CMA)


def _ma_bbob(options: argparse.Namespace) -> pd.DataFrame:
    """AOCC at 2000d evaluations on the first 500 MA-BBOB problems of a folder."""
    problems = [it for d in (2, 5) for it in cases.ma_bbob(options.problems, d, MA_BBOB_PROBLEMS)]
    return _compare_aocc(problems, options.cache)


def _bbob(options: argparse.Namespace) -> pd.DataFrame:
    """AOCC at 2000d evaluations on BBOB with its own values, instances 1 to 5."""
    return _compare_aocc([it for d in (2, 5, 10, 20) for it in cases.bbob(d)], options.cache)


def _pairings(options: argparse.Namespace) -> pd.DataFrame:
    """Share of pairings won on CEC 2022 and applied problems, with 95% intervals."""
    pairs = _compare_best_values(
        cases.cec2022() + cases.applied(), PEERS, TEST_SEEDS, options.cache
    )
    options.figure.parent.mkdir(parents=True, exist_ok=True)
    options.figure.write_bytes(render(lambda: shares_by_budget(pairs)))
    return pairs


def _outliers(options: argparse.Namespace) -> pd.DataFrame:
    """Mean AOCC by outlier level, against the eight built-in optimizers."""
    means = aocc.outlier_aocc(Auto(), options.cache)
    _print(means.pivot(index=["dimension", "optimizer"], columns="outlier_level", values="aocc"))
    return means


def _cost(_: argparse.Namespace) -> pd.DataFrame:
    """The optimizer's own CPU time for each evaluation, against pycma's."""
    costs = pd.DataFrame([{"dimension": d, **speed.own_cost(d)} for d in (5, 20, 40)])
    _print(costs.set_index("dimension"))
    return costs


def _start_up(_: argparse.Namespace) -> pd.DataFrame:
    """Seconds until a new process has its answer."""
    times = speed.start_up()
    _print(times)
    return times.reset_index(names="process")


def _ablation(_: argparse.Namespace) -> pd.DataFrame:
    """Simpler policies against the shipped one, on new tasks of the training's kinds."""
    return _compare_policies(ablation.shipped_and_simpler())


def _training(_: argparse.Namespace) -> pd.DataFrame:
    """Policies that were trained on fewer kinds of problem. This trains six of them."""
    variants, folder = retraining.VARIANTS.items(), RESULTS / "training"
    return _compare_policies({name: retraining.trained(it, folder) for name, it in variants})


def _development(options: argparse.Namespace) -> pd.DataFrame:
    """Share of pairings won on CEC 2017 in 10d, with 95% intervals."""
    peers = (BITEOPT, ARRDE, DUAL_ANNEALING)
    return _compare_best_values(cases.cec2017(), peers, DEVELOPMENT_SEEDS, options.cache)


PARTS: dict[str, Callable[[argparse.Namespace], pd.DataFrame]] = {
    "ma-bbob": _ma_bbob,
    "bbob": _bbob,
    "pairings": _pairings,
    "outliers": _outliers,
    "cost": _cost,
    "start-up": _start_up,
    "ablation": _ablation,
    "training": _training,
    "development": _development,
}


def _compare_aocc(problems: Sequence[cases.Case], runs: PeerRuns) -> pd.DataFrame:
    peers = _installed(AOCC_PEERS)
    rows = pd.concat([aocc.our_aocc(problems, Auto()), aocc.peer_aocc(problems, peers, runs)])
    by_optimizer = rows.groupby(["optimizer", "dimension"], sort=False)["aocc"]
    means, errors = (it.map("{:.3f}".format) for it in (by_optimizer.mean(), by_optimizer.sem()))
    _print((means + " ± " + errors).unstack(), "± is the standard error over the problems.")
    return rows


def _compare_best_values(
    problems: Sequence[cases.Case], peers: Sequence[Peer], seeds: int, runs: PeerRuns
) -> pd.DataFrame:
    theirs = peer_best_values(problems, _installed(peers), seeds, runs)
    pairs = pairings(our_best_values(problems, Auto(), seeds), theirs)
    in_words = "{0[share]:.1%} ({0[low]:.0%} to {0[high]:.0%})".format
    rows = {"all": shares_won(pairs).apply(in_words, axis=1)}
    for by, label in ("group", "{}"), ("budget_factor", "{}d evaluations"):
        for key, shares in shares_won(pairs, by).groupby(by):
            rows[label.format(key)] = shares.droplevel(by).apply(in_words, axis=1)
    _print(pd.DataFrame(rows).T)
    return pairs


def _compare_policies(variants: dict[str, Policy]) -> pd.DataFrame:
    rows = ablation.compare(variants)
    by_source = rows.pivot(columns="source", values="aocc_gain").add_prefix("gain on ")
    scores = rows[["aocc", "won", "aocc_gain"]].join(by_source).groupby(rows["variant"], sort=False)
    means, errors = (it.map("{:.3f}".format) for it in (scores.mean(), scores.sem()))
    _print(means + " ± " + errors, "± is the standard error over the tasks.")
    return rows


def _installed(peers: Sequence[Peer]) -> list[Peer]:
    """modcma does not install on Python 3.13."""
    for peer in peers:
        if not peer.is_installed:
            print(f"{peer.name} is left out, because {peer.package} is not installed.")
    return [peer for peer in peers if peer.is_installed]


def _print(table: pd.DataFrame, *notes: str) -> None:
    print(table.to_string(float_format="{:.3f}".format), *notes, sep="\n", flush=True)


def _read_options(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.minimize",
        description=__doc__,
        epilog="parts:\n" + "\n".join(f"  {name:13}{it.__doc__}" for name, it in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "parts", nargs="*", help="by default all but training; ma-bbob needs --problems"
    )
    parser.add_argument("--problems", type=Path, help="a folder of MA-BBOB problems")
    parser.add_argument("--cache", type=Path, default=DEFAULT_FOLDER, help="default: %(default)s")
    parser.add_argument(
        "--figure", type=Path, default=Path("docs/minimize.png"), help="default: %(default)s"
    )
    options = parser.parse_args(arguments)
    if unknown := [part for part in options.parts if part not in PARTS]:
        parser.error(f"There is no part {', '.join(unknown)}. Choose among {', '.join(PARTS)}.")
    on_request = {"training"} if options.problems else {"training", "ma-bbob"}
    options.parts = options.parts or [it for it in PARTS if it not in on_request]
    if "ma-bbob" in options.parts:
        if not options.problems:
            parser.error("The part ma-bbob needs a problem folder: add --problems FOLDER.")
        try:
            read_problem_folder(options.problems)
        except InputError as error:
            parser.error(str(error))
    options.cache = PeerRuns(options.cache)
    return options


def main(arguments: Sequence[str] | None = None) -> None:
    options = _read_options(arguments)
    RESULTS.mkdir(parents=True, exist_ok=True)
    for part in options.parts:
        print(f"\n{part}: {PARTS[part].__doc__}", flush=True)
        with threadpool_limits(1):
            PARTS[part](options).to_csv(RESULTS / f"{part}.csv", index=False)


if __name__ == "__main__":
    main()
