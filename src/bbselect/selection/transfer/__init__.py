"""Train selectors on some suites, and test them on others."""
