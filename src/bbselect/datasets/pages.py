"""The page of a report."""

import logging
import re
from pathlib import Path
from typing import ClassVar

from kedro_datasets.text import TextDataset

from bbselect.datasets.previews import HTMLPreview, html_preview, if_stored
from bbselect.datasets.safe_file import SafeFileMixin

_log = logging.getLogger(__name__)
_FINDINGS = re.compile(r'<section id="findings">.*?</section>', re.DOTALL)
_CONTROL = re.compile(r'<(a|p|button) class="(evidence|files|more|enlarge)".*?</\1>', re.DOTALL)
_LIST_OR_LINK_TAG = re.compile(r"</?(ul|a)\b[^>]*>")


class PageDataset(SafeFileMixin, TextDataset):
    """The HTML that `render_page` returns."""

    DEFAULT_FS_ARGS: ClassVar = {
        "open_args_load": {"mode": "r", "encoding": "utf-8"},
        "open_args_save": {"mode": "w", "encoding": "utf-8"},
    }

    def write(self, data: str, draft: Path) -> None:
        TextDataset(filepath=draft, fs_args={"open_args_save": self._fs_open_args_save}).save(data)

    def save(self, data: str) -> None:
        super().save(data)
        _log.info("The report is at %s", self.path.resolve())

    @if_stored
    def preview(self) -> HTMLPreview:
        """Show the page's findings, as paragraphs because kedro-viz garbles lists."""
        findings = _CONTROL.sub("", "".join(_FINDINGS.findall(self.load())))
        findings = _LIST_OR_LINK_TAG.sub("", findings)
        return html_preview(" ".join(findings.replace("li>", "p>").split()))
