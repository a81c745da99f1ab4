"""Kedro's settings."""

import warnings

from bbselect.configuration import LayeredConfigLoader
from bbselect.hooks.own_data import OwnDataHooks
from bbselect.hooks.ownership import OwnershipHooks
from bbselect.hooks.preflight import PreflightHooks
from bbselect.hooks.resources import ResourceHooks
from bbselect.hooks.staleness import StalenessHooks
from bbselect.hooks.step_log import StepLogHooks

# Between Kedro and OmegaConf; nothing that a user can act on.
warnings.filterwarnings("ignore", "register_new_resolver", UserWarning)

CONFIG_LOADER_CLASS = LayeredConfigLoader
CONFIG_LOADER_ARGS = {"base_env": "base", "default_run_env": "base"}
# Kedro calls the last one first.
HOOKS = (
    StepLogHooks(),
    StalenessHooks(),
    OwnershipHooks(),
    OwnDataHooks(),
    PreflightHooks(),
    ResourceHooks(),
)
DISABLE_HOOKS_FOR_PLUGINS = ("kedro-telemetry", "kedro-viz")
