"""The page “Paper”."""
