"""One file for each model, with a `build(make)` that returns its stack."""
