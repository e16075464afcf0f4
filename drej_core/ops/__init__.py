"""Rings, sparse products and dropout: what the layers are made of."""
