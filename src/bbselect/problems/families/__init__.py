"""Random problems with the traits that applications have and test suites lack."""
