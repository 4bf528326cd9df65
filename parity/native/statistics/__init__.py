"""The tests that `parity.stats` offers, one to a module."""
