"""One package per paper: its experiments and its claims."""
