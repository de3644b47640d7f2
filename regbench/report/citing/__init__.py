"""References, and the paragraph that describes an experiment."""
