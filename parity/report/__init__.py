"""Templates and figures. Reads results and computes none."""
