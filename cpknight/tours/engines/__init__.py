"""The methods for tours. Each engine sees only a `Circuit`, and `tours/policy.py` says when it runs."""
