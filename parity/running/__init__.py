"""Tasks, the result store and the executors."""
