"""Readers of users' graphs. Files and objects become tables or arrays, and those become a Graph."""
