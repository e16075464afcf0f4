"""The sections of the Receptive field page. Each takes its graph, settings and a key prefix."""
