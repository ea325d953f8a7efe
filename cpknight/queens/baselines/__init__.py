"""The hand-written searches that models are compared with. They get no help from pre-checks or solvers."""
