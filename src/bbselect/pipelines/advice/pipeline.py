from collections.abc import Callable

from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.advice import nodes, trials

_ADVICE, _RUNS = "params:advice", "params:performance"


def create_pipeline() -> Pipeline:
    steps: list[tuple[Callable[..., object], list[str], str]] = [
        (nodes.generate_unscaled, ["problems", _ADVICE], "unscaled_problems"),
        (nodes.run_on_unscaled, ["unscaled_problems", _RUNS], "unscaled_runs"),
        (
            nodes.gather_cases,
            ["problems", "performance", "unscaled_problems", "unscaled_runs"],
            "advice_cases",
        ),
        (nodes.train_advisors, ["advice_cases", _RUNS, _ADVICE], "advisors"),
        (nodes.pair_with_unseen, ["advisors", "advice_cases", _RUNS, _ADVICE], "advice_tests"),
        (trials.try_advisors, ["advice_tests"], "advice_trials"),
        (trials.try_oddities, ["advisors", _ADVICE], "advice_oddities"),
    ]
    return Pipeline([Node(step, given, made, name=step.__name__) for step, given, made in steps])
