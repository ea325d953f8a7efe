"""`Model`, and the one place that runs CP-SAT, which takes half a second to import."""
