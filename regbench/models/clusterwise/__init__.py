"""Models made of local linear rules."""
