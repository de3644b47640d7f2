"""The papers' experiments that are not a grid of scores."""
