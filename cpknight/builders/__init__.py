"""The declarative CP-SAT models. Importing any of them loads CP-SAT, which takes half a second."""
