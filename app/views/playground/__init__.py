"""The panels of the Playground."""
