"""The exception of the engines."""


class Error(ValueError, RuntimeError):
    """Bad data, a damaged model, or a file that cannot be read or written."""

    __module__ = "latent"
