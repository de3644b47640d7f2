"""Models that predict a distribution."""
