"""The sections of the Over-smoothing page. Each takes its graph, settings and a key prefix."""
