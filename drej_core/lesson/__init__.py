"""The lesson: its scene files, and the results stored beside them."""
