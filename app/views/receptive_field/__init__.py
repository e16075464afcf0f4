"""The page “Receptive field”."""
