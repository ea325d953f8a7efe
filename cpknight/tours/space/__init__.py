"""A tour's model with a variable for each link, on which parts of it are searched and relaxed."""
