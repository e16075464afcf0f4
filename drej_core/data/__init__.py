"""Graphs: the one in-memory form, and every way to get one."""
