"""Dynamic programming over a tree decomposition, for graphs of small treewidth."""
