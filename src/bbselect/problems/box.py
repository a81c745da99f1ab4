"""The search box. Every problem and optimizer works in it; other boxes are mapped onto it."""

LOWER = -5.0
UPPER = 5.0
