"""`patch`: a cheap near-solution, which the model mends in small windows."""
