"""The centre: a `Task` is compiled, and the driver runs a policy's engines on it. See docs/development.md."""
