"""Sparse products and other small operations that any layer can call, each with its derivative."""
