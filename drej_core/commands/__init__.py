"""One file for each `drej` command, with a `run(options)`."""
