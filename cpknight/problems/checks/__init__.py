"""The checks on solutions and certificates. They use no solver."""
