"""The GPU engine, which trains many networks at once."""
