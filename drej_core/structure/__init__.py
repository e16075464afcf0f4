"""Rings, hubs and far pairs: what SciPy alone can say of a graph."""
