"""The runs that ours are compared with, each made once and then read from disk."""

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import bbselect as bb
from bbselect.arrays import Floats
from bbselect.fingerprints import fingerprint
from bbselect.optimizers.registry import built_in
from bbselect.problems.protocol import ProblemLike
from bbselect.running.targets import FINAL_TARGET
from benchmarks.minimize.cases import Case
from benchmarks.minimize.peers import Objective, Peer

DEFAULT_FOLDER = Path("data/minimize/peers")


@dataclass(frozen=True)
class PeerRuns:
    """A folder with a file for each peer, version, problem, budget and seed.

    The version is the package's, so delete a peer's files after changing how it is called.
    """

    folder: Path = DEFAULT_FOLDER

    def improvements(self, peer: Peer, case: Case, budget: int, seed: int) -> Floats:
        """A row (evaluation, value) for each improvement of a run.

        As in `bb.benchmark`, the run ends early if it comes within 1e-8 of a known least value.
        """

        def run() -> Floats:
            least, box = case.problem.least_value, case.problem.box
            target = -math.inf if least is None else least + FINAL_TARGET
            objective = Objective(case.value, box.lower, box.upper, budget, target)
            return peer.run(
                objective, np.random.default_rng([seed, zlib.crc32(case.name.encode())])
            )

        name = f"{case.name}-{case.version}-budget{budget}-seed{seed}"
        return self._stored(f"{peer.name}-{peer.version}", name, run)

    def built_in_aocc(
        self, optimizer: str, problems: Sequence[ProblemLike], **rules: object
    ) -> Floats:
        """The AOCC of each run of a built-in optimizer. `rules` go to `bb.benchmark`."""

        def run() -> Floats:
            return bb.benchmark(problems, optimizer, **rules)["aocc"].to_numpy()

        name = fingerprint([problem.key for problem in problems], rules)
        return self._stored(f"{optimizer}-{built_in(optimizer).version}", name, run)

    def _stored(self, subfolder: str, name: str, compute: Callable[[], Floats]) -> Floats:
        path = self.folder / subfolder / f"{name}.npy"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            unfinished = path.with_suffix(".part.npy")
            np.save(unfinished, compute())
            unfinished.replace(path)
        return np.load(path)
