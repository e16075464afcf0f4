"""Errors whose message is written for the user."""


class InputError(ValueError):
    """A file, setting or size that cannot be used. The plain-text message names the cause."""


class DivergedError(InputError):
    """Training met a number that is not finite."""
