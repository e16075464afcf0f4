"""The paper's experiments, rerun: what to train, what it printed, and what holds."""
