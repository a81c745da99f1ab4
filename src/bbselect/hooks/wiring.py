"""Add the optional steps that a session's parameters ask for to the registered pipelines."""

from kedro.framework import project
from kedro.framework.context import KedroContext
from kedro.framework.hooks import hook_impl
from pydantic import ValidationError

from bbselect.errors import InputError, listing
from bbselect.pipeline_registry import register_pipelines
from bbselect.pipelines.generation import GenerationParameters
from bbselect.pipelines.instance_selection import InstanceSelectionParameters
from bbselect.pipelines.modeling import ModelingParameters
from bbselect.pipelines.performance import PerformanceParameters
from bbselect.pipelines.transfer_parameters import TransferParameters
from bbselect.pipelines.wiring import Wiring


class WiringHooks:
    """Kedro calls the registry without the parameters, so this hook calls it again with them."""

    @hook_impl(trylast=True)  # after the parameters have been checked
    def after_context_created(self, context: KedroContext) -> None:
        parameters = context.config_loader["parameters"]
        performance = PerformanceParameters.model_validate(parameters["performance"])
        modeling = ModelingParameters.model_validate(parameters["modeling"])
        generation = GenerationParameters.model_validate(parameters["generation"])
        sets = InstanceSelectionParameters.model_validate(parameters["instance_selection"])
        if sets.rounds and performance.only_on:
            raise InputError(
                "instance_selection.rounds chooses the problems of every optimizer, so no solver "
                f"can have `only_on`. Remove it from {listing(performance.only_on)}."
            )
        if sets.rounds and modeling.portfolio_size:
            raise InputError(
                "With instance_selection.rounds only the test problems have every result, and "
                "they must not choose the portfolio. Set modeling.portfolio, not portfolio_size."
            )
        transfer = TransferParameters.model_validate(parameters["transfer"])
        selectors = [modeling]
        if transfer.train_on and sets.rounds:
            raise InputError(
                "transfer.train_on needs every optimizer's result on every problem, so it cannot "
                "be combined with instance_selection.rounds."
            )
        if transfer.train_on:
            for name in sorted(performance.only_on.keys() & set(modeling.portfolio or ())):
                raise InputError(
                    f"transfer.train_on needs results on every problem, and {name} has `only_on`. "
                    "Remove that, or take the solver out of modeling.portfolio."
                )
            transfer.design(generation.suite_names)  # refuses a suite that the study lacks
            selectors += _transfer_selectors(modeling, transfer)
        wiring = Wiring(
            only_on=bool(performance.only_on),
            black_box_features=any(it.source not in ("ela", None) for it in selectors),
            own_features=bool(modeling.own_features),
            explanations=modeling.explain is not None,
            rounds=sets.rounds is not None,
            suites=bool(generation.parts),
            transfer=bool(transfer.train_on),
        )
        project.pipelines.update(register_pipelines(wiring))


def _transfer_selectors(
    modeling: ModelingParameters, transfer: TransferParameters
) -> list[ModelingParameters]:
    try:
        return modeling.for_selectors(transfer.selectors)
    except ValidationError as error:
        cause = error.errors()[0]["ctx"]["error"]
        raise InputError(f"Parameter transfer.selectors: {cause}") from None
