"""The scikit-learn and torch learners."""
