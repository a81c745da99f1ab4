"""Runs any optimizer on any problem, and records how the runs went."""
