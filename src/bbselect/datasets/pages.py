"""What people open themselves: a report's page, and tables for a spreadsheet."""

import logging
import re

import pandas as pd

from bbselect.datasets.base import HTMLPreview, LocalDataset, TablePreview, table_preview
from bbselect.formats.spreadsheets import write_csv
from bbselect.workflow.storage import replacing

_log = logging.getLogger(__name__)
_FRONT_MATTER = re.compile(r'<section id="findings">.*?</section>|<nav>.*?</nav>', re.DOTALL)


class PageDataset(LocalDataset[str, str]):
    """The HTML of `render_page`."""

    def save(self, data: str) -> None:
        with replacing(self.path) as draft:
            draft.write_text(data, encoding="utf-8")
        _log.info("The report is at %s", self.path.resolve())

    def load(self) -> str:
        return self.path.read_text(encoding="utf-8")

    def preview(self) -> HTMLPreview:
        """The findings and the contents, without the megabytes of figures."""
        return HTMLPreview("".join(_FRONT_MATTER.findall(self.load())))


class CsvTableDataset(LocalDataset[pd.DataFrame, pd.DataFrame]):
    """Text that a spreadsheet would run as a formula is saved, and loads, behind an apostrophe."""

    def save(self, data: pd.DataFrame) -> None:
        with replacing(self.path) as draft:
            write_csv(data, draft)

    def load(self) -> pd.DataFrame:
        return pd.read_csv(self.path)

    def preview(self) -> TablePreview:
        return table_preview(self.load())
