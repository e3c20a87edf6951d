"""The root of every error that pairsim raises on purpose."""


class PairsimError(Exception):
    """A failure whose message is written for the user. The command line exits with 1."""


class InputError(PairsimError, ValueError):
    """A name, value or file that cannot be used. The command line exits with 2."""
