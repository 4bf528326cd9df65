"""Pairs of learners: one file sets an R learner beside its Python twins."""
