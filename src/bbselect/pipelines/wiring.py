"""The choices in the parameters that add a step to the graph."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wiring:
    """Says which optional steps a study has.

    Without them, the optimizers' runs do not depend on the features, and no second sample is
    taken. Wiring them in only on demand keeps the graph true in both cases.

    Attributes:
        only_on: A solver runs on one instance set only, which must be drawn before it runs.
        black_box_features: The selector learns from the black-box features.
        own_features: The selector learns from features that the user's functions compute.
        explanations: The report says why a selector chooses as it does.
        rounds: The runs to train on are chosen in rounds, and only test problems get all runs.
        suites: The study has problems from other suites than MA-BBOB.
        transfer: Selectors are trained on some of the suites, and tested on the others.
    """

    only_on: bool = False
    black_box_features: bool = False
    suites: bool = False
    own_features: bool = False
    explanations: bool = False
    rounds: bool = False
    transfer: bool = False


PLAIN = Wiring()
