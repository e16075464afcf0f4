"""The settings of a run, the epoch loop and its result."""
