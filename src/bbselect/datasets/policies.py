"""The training of the policy of `auto`, which resumes after a kill, and the trained policy."""

import logging
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from bbselect.code_versions import code_version
from bbselect.datasets.base import LocalDataset
from bbselect.datasets.shards import MANIFEST
from bbselect.fingerprints import fingerprint
from bbselect.optimizers.auto.policy import Policy
from bbselect.problems.many_affine import ManyAffine
from bbselect.selection.policy.checkpoint import Checkpoint
from bbselect.selection.policy.learning import Learner
from bbselect.selection.policy.training import Training
from bbselect.workflow.dependencies import Dependencies
from bbselect.workflow.ownership import ForeignFileError, foreign_among
from bbselect.workflow.progress_bar import progress_bar
from bbselect.workflow.storage import DamagedFileError, read_record, replacing, write_record

_LOG = logging.getLogger(__name__)
_LOGGED_ROUNDS = 10  # the log gives the mean reward of this many rounds at a time


class TrainingDataset(LocalDataset[Training, Checkpoint]):
    """A training that stores a checkpoint after each round.

    Saving a plan does the rounds that are not stored yet, and loading returns the last checkpoint.
    A checkpoint is stored under its key, a fingerprint of the plan and the code, so a run with
    other settings leaves it alone. The manifest names the current key. It is written first, so an
    unfinished training is never mistaken for the previous one.

    Args:
        filepath: The folder of the checkpoints.
        workers: The number of threads, which changes no result. The default is one for each core.
        metadata: Anything for Kedro's plugins, such as the layer for kedro-viz.
    """

    def __init__(
        self, filepath: str, workers: int | None = None, metadata: dict[str, Any] | None = None
    ) -> None:
        super().__init__(filepath, metadata)
        self._workers = workers or cpu_count()
        self.manifest = self.path / MANIFEST

    def save(self, training: Training) -> None:
        key = _key(training)
        file = self._file(key)
        if foreign := foreign_among(self.path, [file]):
            raise ForeignFileError(foreign)
        with replacing(self.manifest) as draft:
            write_record({"key": key, "rounds": training.rounds}, draft)
        if file.exists():
            checkpoint = Checkpoint.from_arrays(_read_arrays(file))
            _LOG.info("%d of %d rounds are stored", len(checkpoint.rewards), training.rounds)
        else:
            checkpoint = Checkpoint(Learner.untrained(training.seed), [])
        self._finish(training, checkpoint, file)

    def load(self) -> Checkpoint:
        file = self._file(read_record(self.manifest)["key"])
        return Checkpoint.from_arrays(_read_arrays(file))

    def dependencies(self) -> Dependencies:
        """Return only the manifest, since its key stands for the contents of the checkpoint."""
        return Dependencies.everything_at(self.manifest)

    def replaced_files(self) -> list[Path]:
        return [self.manifest]

    @property
    def _ledger_folder(self) -> Path:
        return self.path

    def _exists(self) -> bool:
        try:
            manifest = read_record(self.manifest)
            rewards = _read_arrays(self._file(manifest["key"]))["rewards"]
        except DamagedFileError:
            return False
        return bool(len(rewards) == manifest["rounds"])

    def _file(self, key: str) -> Path:
        return self.path / f"{key}.npz"

    def _finish(self, training: Training, checkpoint: Checkpoint, file: Path) -> None:
        rewards = checkpoint.rewards
        with (
            threadpool_limits(1),  # so that the sums in a matrix product always have one order
            ThreadPoolExecutor(self._workers) as pool,
            progress_bar(self.path.name, training.rounds - len(rewards)) as advance,
        ):
            for number in range(len(rewards), training.rounds):
                rewards.append(training.do_round(checkpoint.learner, number, pool))
                _write_arrays(checkpoint.to_arrays(), file)
                advance(1)
                if len(rewards) % _LOGGED_ROUNDS == 0:
                    recent = np.mean(rewards[-_LOGGED_ROUNDS:])
                    _LOG.info("Round %d: the mean reward is %.4f", len(rewards), recent)


class PolicyDataset(LocalDataset[Policy, Policy]):
    """A policy in single precision, in the layout of the one that ships with `auto`."""

    def save(self, policy: Policy) -> None:
        arrays = {name: array.astype(np.float32) for name, array in policy._asdict().items()}
        _write_arrays(arrays, self.path)

    def load(self) -> Policy:
        arrays = _read_arrays(self.path)
        return Policy(*(arrays[name].astype(np.float64) for name in Policy._fields))


def _key(training: Training) -> str:
    code = [code_version(kind.__module__) for kind in (Training, Checkpoint, ManyAffine)]
    return fingerprint(code, asdict(training))


def _write_arrays(arrays: Mapping[str, Any], path: Path) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, **arrays)


def _read_arrays(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return dict(arrays)
    except (FileNotFoundError, EOFError, ValueError, BadZipFile) as error:
        raise DamagedFileError(path) from error
