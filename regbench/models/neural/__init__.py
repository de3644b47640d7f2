"""Networks that predict a point."""
