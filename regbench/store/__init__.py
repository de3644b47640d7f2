"""Result files. No other package knows their format."""
