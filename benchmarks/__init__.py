"""Speed and memory, as ratios to R in the same run."""
