"""`Model`, and the base of the builders: what users write their rules on."""
