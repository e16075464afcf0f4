"""What a graph and a trained network look like from inside."""
