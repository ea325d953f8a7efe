"""The parts of a tour's pictures, which `view.py` and the certificates put together."""
