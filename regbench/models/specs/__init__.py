"""One light module per model: what is known of it without importing it."""
