"""The catalogue. As a package it cannot be hidden by the `models.py` script that python-sat installs."""
