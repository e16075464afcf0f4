"""The Over-smoothing page, with a file for each of its questions."""
