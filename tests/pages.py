"""What the tests of pages share."""

BLANK_FIGURE = {"png": b"", "pdf": b""}
