"""A folder of advisors, which `recommend` accepts as its argument `selectors`."""

from collections.abc import Mapping
from pathlib import Path

from bbselect.advice.advisor import Advisor
from bbselect.advice.store import file_name, read_advisor, stored, write_advisor
from bbselect.datasets.base import LocalDataset
from bbselect.workflow.dependencies import Dependencies
from bbselect.workflow.storage import replacing

Advisors = Mapping[int, Advisor]
"""Advisors by their dimension."""


class AdvisorsDataset(LocalDataset[Advisors, Advisors]):
    """One file for each dimension. Saving keeps the files of other dimensions."""

    def save(self, data: Advisors) -> None:
        for dimension, advisor in data.items():
            with replacing(self.path / file_name(dimension)) as draft, draft.open("wb") as file:
                write_advisor(advisor, file)

    def load(self) -> Advisors:
        return {dimension: read_advisor(path) for dimension, path in stored(self.path).items()}

    def dependencies(self) -> Dependencies:
        return Dependencies([self.path], self.replaced_files())

    def replaced_files(self) -> list[Path]:
        return list(stored(self.path).values())

    @property
    def _ledger_folder(self) -> Path:
        return self.path
