"""What the tests of pages share."""

from bbselect.reports.style import Png

BLANK_FIGURE = Png()
