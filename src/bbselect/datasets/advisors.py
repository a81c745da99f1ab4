"""A folder of advisors, as `recommend` takes it for `selectors`."""

from collections.abc import Mapping
from pathlib import Path

from bbselect.advice.advisor import Advisor
from bbselect.advice.store import file_name, read_advisor, stored, write_advisor
from bbselect.datasets.base import LocalDataset
from bbselect.workflow.storage import replacing

Advisors = Mapping[int, Advisor]
"""By dimension."""


class AdvisorsDataset(LocalDataset[Advisors, Advisors]):
    """Those of other dimensions stay in the folder."""

    def save(self, data: Advisors) -> None:
        for dimension, advisor in data.items():
            with replacing(self.path / file_name(dimension)) as draft, draft.open("wb") as file:
                write_advisor(advisor, file)

    def load(self) -> Advisors:
        return {dimension: read_advisor(path) for dimension, path in stored(self.path).items()}

    def replaced_files(self) -> list[Path]:
        return list(stored(self.path).values())

    @property
    def _ledger_folder(self) -> Path:
        return self.path
