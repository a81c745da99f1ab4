"""Kedro's settings."""

import sys
import tomllib
import warnings
from pathlib import Path

from kedro.utils import find_kedro_project

from bbselect.configuration import LayeredConfigLoader
from bbselect.hooks.own_data import OwnDataHooks
from bbselect.hooks.ownership import OwnershipHooks
from bbselect.hooks.preflight import PreflightHooks
from bbselect.hooks.resources import ResourceHooks
from bbselect.hooks.staleness import StalenessHooks
from bbselect.hooks.step_log import StepLogHooks
from bbselect.hooks.wiring import WiringHooks
from bbselect.slicing import SlicingHooks
from bbselect.viz import skip_update_check

# Kedro calls a deprecated function of OmegaConf, and a user can do nothing about that.
warnings.filterwarnings("ignore", "register_new_resolver", UserWarning)

if sys.argv[1:2] == ["viz"]:
    skip_update_check()

CONFIG_LOADER_CLASS = LayeredConfigLoader
CONFIG_LOADER_ARGS = {"base_env": "base", "default_run_env": "base"}
# Kedro calls these hooks from the last to the first.
HOOKS = (
    SlicingHooks(),
    WiringHooks(),
    StepLogHooks(),
    StalenessHooks(),
    OwnershipHooks(),
    OwnDataHooks(),
    PreflightHooks(),
    ResourceHooks(),
)


def _is_in_checkout() -> bool:
    project = find_kedro_project(Path.cwd())
    if project is None:
        return False
    try:
        pyproject = tomllib.loads((project / "pyproject.toml").read_text(encoding="utf-8"))
        return pyproject["tool"]["kedro"]["package_name"] == "bbselect"
    except (KeyError, tomllib.TOMLDecodeError):  # another project's mistakes must not stop a run
        return False


# kedro-viz's hooks write row counts and timings to `.viz/` in the nearest Kedro project above the
# working folder. Outside a checkout, that would be somebody else's project.
DISABLE_HOOKS_FOR_PLUGINS = ["kedro-telemetry", *([] if _is_in_checkout() else ["kedro-viz"])]
