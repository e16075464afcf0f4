"""The tuner: estimate every γ set, train the promising ones, and say what was found."""
