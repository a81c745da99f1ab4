"""Exploratory landscape analysis: pflacco's feature sets, one file each."""
