"""One layer stack, and the parts that plug into it."""
