"""What is known of the optimizer `auto` without importing Numba, which is slow."""

AUTO = "auto"
LARGEST_AUTO_DIMENSION = 200  # beyond it, the matrices of its searches cost too much time
METHOD_BEYOND_AUTO = "DiagonalCMA"
