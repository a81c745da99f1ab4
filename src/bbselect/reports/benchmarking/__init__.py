"""The benchmarking report, which compares optimizers by their runtimes."""
