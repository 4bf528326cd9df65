"""R for a user's tests: live, recorded or replayed. The pytest plugin is built on this."""
