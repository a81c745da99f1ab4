"""Kedro's settings."""

import warnings
from pathlib import Path

from bbselect.hooks.preflight import PreflightHooks

# Between Kedro and OmegaConf; nothing that a user can act on.
warnings.filterwarnings("ignore", "register_new_resolver", UserWarning)

_PACKAGED_CONF = Path(__file__).parent / "conf"  # only a wheel has it

CONF_SOURCE = str(_PACKAGED_CONF) if _PACKAGED_CONF.is_dir() else "conf"
CONFIG_LOADER_ARGS = {
    "base_env": "base",
    "default_run_env": "base",
    "merge_strategy": {"parameters": "soft", "globals": "soft"},
}
HOOKS = (PreflightHooks(),)
DISABLE_HOOKS_FOR_PLUGINS = ("kedro-telemetry", "kedro-viz")
