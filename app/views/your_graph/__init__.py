"""The panels of the page “Your graph”."""
