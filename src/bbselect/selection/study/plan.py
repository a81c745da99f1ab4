"""List the ways to make a selector that the study compares."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bbselect.selection.estimators import PAIRWISE
from bbselect.selection.feature_sources import Source
from bbselect.selection.instance_methods import METHODS
from bbselect.selection.peers import PEERS
from bbselect.selection.selectors import CLASSIFIER, REGRESSION
from bbselect.selection.study.split import DISTRIBUTIONS, Split

# These are fixed beforehand, so that no test result can influence the choice.
OUR_FEATURES: Source = "black_box"

# These arms train on something other than a complete set that one of `METHODS` chose.
UNSEEN_COMPONENTS, SEEN_COMPONENTS = "unseen components", "seen components"
DISJOINT, NEWCOMER = "disjoint", "newcomer"

_RIVALS: list[tuple[str, Source]] = [
    (CLASSIFIER, "ela"),
    (REGRESSION, "black_box_small"),
]
_VARIANTS: list[tuple[str, Source]] = [
    (CLASSIFIER, "black_box"),
    (REGRESSION, "ela"),
    (PAIRWISE, "black_box"),
]
_PEER_FEATURES: list[Source] = ["ela", "black_box"]
_LARGEST_SIDE_EXPERIMENT = 1000  # in problems, since training time grows with the cube


class Arm(NamedTuple):
    """A way to make a selector. Arms of one size and method share their training sets."""

    solvers: int
    size: int
    selector: str = REGRESSION
    features: Source = OUR_FEATURES
    method: str = "random"
    matched_to: str = ""

    @property
    def reference(self) -> "Arm":
        """The arm that this one is compared with, problem by problem."""
        if self.method == UNSEEN_COMPONENTS:
            return self._replace(method=SEEN_COMPONENTS)
        return Arm(self.solvers, self.size)


ARM = list(Arm._fields)  # the columns that name an arm in a table


def plan(
    split: Split, set_counts: Mapping[int, int], peer_counts: Mapping[int, int]
) -> Iterator[tuple[Arm, int]]:
    """Yield each arm with its number of training sets.

    Both mappings give the number of training sets of each size. `peer_counts` applies to the
    selectors of the `asf` package.
    """
    solvers, *larger = split.portfolios
    for size, repetitions in set_counts.items():
        ours = Arm(solvers, size)
        arms = [Arm(count, size) for count in split.portfolios]
        arms += [Arm(count, size, *rival) for count in split.portfolios for rival in _RIVALS]
        arms += [Arm(solvers, size, *variant) for variant in _VARIANTS]
        others = [method for method in METHODS if method not in ("random", "matched")]
        if size <= _LARGEST_SIDE_EXPERIMENT:
            others += [UNSEEN_COMPONENTS, SEEN_COMPONENTS, DISJOINT]
            arms += [Arm(count, size, method=NEWCOMER) for count in larger]
        arms += [ours._replace(method=method) for method in others]
        arms += [ours._replace(method="matched", matched_to=name) for name in DISTRIBUTIONS]
        yield from ((arm, repetitions) for arm in arms)
        if size in peer_counts:
            fewer = min(repetitions, peer_counts[size])
            for features in _PEER_FEATURES:
                yield from ((Arm(solvers, size, peer, features), fewer) for peer in PEERS)
