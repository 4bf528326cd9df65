"""Synthetic populations, the benchmark's files and users' tables."""
