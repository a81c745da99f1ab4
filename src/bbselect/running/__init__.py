"""One path from a problem and an optimizer to the record of their runs."""
