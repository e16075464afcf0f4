"""The panels of the page “Tune γ”."""
