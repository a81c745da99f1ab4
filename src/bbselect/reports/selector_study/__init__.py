"""The selector study's report, which compares selectors and their training data."""
