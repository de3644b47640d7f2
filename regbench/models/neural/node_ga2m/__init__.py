"""Node-GA2M: an additive model with pairwise terms, made of soft oblivious trees."""
