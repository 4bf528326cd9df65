"""R's random stream, and the compiled kernels that follow it."""
