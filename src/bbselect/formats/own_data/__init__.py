"""Turns the user's tables of features and performance into the tables of a study."""
