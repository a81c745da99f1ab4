"""Call the commands as a user does."""

import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import yaml
from click.testing import CliRunner

from bbselect.cli import cli

ROOT = Path(__file__).parents[1]
SCRIPTS = Path(sys.executable).parent


def write_conf(folder, env, **files):
    """`parameters={...}` becomes conf/<env>/parameters.yml."""
    (folder / "conf" / env).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        text = content if isinstance(content, str) else yaml.safe_dump(content)
        (folder / "conf" / env / f"{name}.yml").write_text(text, encoding="utf-8")


def run_here(folder, *arguments):
    """`bbselect run` in this process, which saves the imports. Unforeseen errors are raised."""
    with chdir(folder):
        return CliRunner().invoke(cli, ["run", *arguments], catch_exceptions=False)


def output_of(*command, cwd, **variables):
    """What a command that succeeds prints, with only the settings of a fresh shell."""
    inherited = {name: value for name, value in os.environ.items() if "KEDRO" not in name}
    process = subprocess.run(
        command,
        cwd=cwd,
        env=inherited | variables,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert process.returncode == 0, process.stdout
    return process.stdout
