"""The 2014 benchmark run again, with and without its flaws."""
