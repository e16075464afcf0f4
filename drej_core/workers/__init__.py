"""The pool that shares worker processes, local or on a cluster, among those who wait."""
