"""Many runs at once: workers, the result store, sweeps and their statistics."""
