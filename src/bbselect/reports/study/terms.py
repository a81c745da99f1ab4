"""The section that defines the terms of the study's report."""

from collections.abc import Collection, Mapping

import pandas as pd

from bbselect.reports.page import Definitions, Section
from bbselect.reports.study.standings import Standings
from bbselect.reports.wording import display_name, joined, some_of
from bbselect.selection.portfolios.tables import FEW_OPTIMIZERS

PAPER = "Dietrich, Vermetten, Doerr and Kerschke (GECCO 2024)"

_TERMS = {
    "The paper": (
        f"{PAPER}, “Impact of Training Instance Selection on Automated Algorithm Selection Models "
        "for Numerical Black-box Optimization”, doi:10.1145/3638529.3654100. The numbered figures "
        "and Table 1 have its numbers."
    ),
    "BBOB, generated": (
        "BBOB is a suite of 24 test functions, each with shifted and rotated instances. A "
        "generated problem (MA-BBOB) is a weighted mix of several of them, its components."
    ),
    "AOCC": (
        "The area over the convergence curve: how near a run has come to the optimum, on a "
        "logarithmic scale from 0 (at 1e2) to 1 (at 1e-8), on average over its evaluations."
    ),
    "SBS, VBS, gap": (
        "The single best solver (SBS) is the optimizer with the highest mean {measure}. The "
        "virtual best solver (VBS) is the perfect choice, which takes the highest score on each "
        "problem. The gap is the VBS's mean minus the SBS's."
    ),
    "Held-out runs": (
        "The optimizer for each problem is chosen on half of the runs, and scored on the other "
        "half. That takes the luck of the runs out of the gap, but a choice from so few runs can "
        "err. So a perfect selector can expect between this gain and the gap."
    ),
    "Selector": (
        "A model that chooses an optimizer from a problem's features, which are numbers that "
        "describe the problem. What it costs to measure them is not charged to the selector."
    ),
    "Portfolio": (
        "A set of optimizers. “The portfolio” is the one that the selectors choose from: "
        "{members}. The portfolio's SBS and the portfolio's gap count only these. The "
        "setting modeling.portfolio changes it."
    ),
    "Gap closed": (
        "A selector's gain over the portfolio's SBS, as a share of the portfolio's gap. At 100% it "
        "always makes the perfect choice, and below 0% it does worse than the portfolio's SBS."
    ),
    "Training set": (
        "The problems that one selector learns from. Its kind is its size and the method that "
        "chose it.{methods}"
    ),
    "Unseen": (
        "A problem is unseen if the training set holds neither it nor another instance of its "
        "function. If the portfolio is searched for, the problems that chose it test no selector."
    ),
    "Best, undecided": (
        "One is called best only if the 95% interval of its lead over each other lies above 0. For "
        "optimizers, that interval is over the problems, where a function's instances count as "
        "one. For training sets it is over their repetitions, and for selectors against the SBS "
        "over both."
    ),
}
_METHODS = {
    "random": "draws the problems uniformly",
    "greedy": "keeps adding the problem whose features differ most from those chosen",
    "bbob": "takes instances of the BBOB functions",
    "clusters": "takes a typical problem from each cluster of features",
    "performance": "takes problems that differ most in which optimizers do well",
    "weights": "takes problems that differ most in their components",
    "hybrid": "chooses one half greedily, and the other by clusters",
    "matched": "takes the problems nearest to those that instance_selection.match names",
    "rounds": "takes the problems that were run in rounds",
}


def define_terms(
    standings: Mapping[int, Standings], problems: pd.DataFrame, instance_sets: pd.DataFrame
) -> Section:
    """Define the terms that apply to this run."""
    first = next(iter(standings.values()))
    applies = {
        "BBOB, generated": "components" in problems and problems["components"].any(),
        "Held-out runs": "components" in problems,  # imported results have no single runs
        "AOCC": first.measure.startswith("AOCC"),
    }
    facts = {
        "measure": first.measure,
        "members": (joined if len(first.portfolio) <= FEW_OPTIMIZERS else some_of)(first.portfolio),
        "methods": _methods(set(instance_sets["method"])),
    }
    terms = {term: text.format(**facts) for term, text in _TERMS.items() if applies.get(term, True)}
    return Section("Terms", [Definitions(terms)])


def _methods(used: Collection[str]) -> str:
    clauses = [f"“{display_name(name)}” {does}" for name, does in _METHODS.items() if name in used]
    return f" The method {'; '.join(clauses)}." if clauses else ""
