"""Dynamic programming over a tree decomposition, which decides, counts and samples at small treewidth."""
