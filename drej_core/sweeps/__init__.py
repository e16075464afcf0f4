"""Many runs at once: cells, their statistics and the result store."""
