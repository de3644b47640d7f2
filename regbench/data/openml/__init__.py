"""OpenML's regression tasks, as datasets that bring their own splits."""
