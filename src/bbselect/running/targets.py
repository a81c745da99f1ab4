"""COCO's 51 precision targets, five a decade from 1e2 to 1e-8."""

import numpy as np

LOG_TARGETS = np.arange(10, -41, -1) / 5
TARGETS = np.array([10.0 ** float(exponent) for exponent in LOG_TARGETS])
FINAL_TARGET = float(TARGETS[-1])

HITTING_TIME_COLUMNS = [f"hit_{exponent:+.1f}" for exponent in LOG_TARGETS]
LARGEST_BUDGET = 2**24  # hitting times are stored as float32, which is exact up to here
