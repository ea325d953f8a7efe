"""The parts of a tour's pictures that `view.py` and `arguments.py` put together."""
