"""Named sets of problems: the built-in suites, and those that a user's function returns."""
