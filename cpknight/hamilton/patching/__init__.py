"""2-factor patching: cover the graph with disjoint cycles, then join them into one."""
