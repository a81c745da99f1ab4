"""Read and write algorithm selection scenarios in ASlib's format."""

from bbselect.formats.aslib.reader import Scenario, read_scenario, scenario_files
from bbselect.formats.aslib.writer import write_aslib

__all__ = ["Scenario", "read_scenario", "scenario_files", "write_aslib"]
