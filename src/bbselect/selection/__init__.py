"""Algorithm selectors, their evaluation, and advice for one function."""
