"""The package's version. Every saved result names it."""

__version__ = "0.2.0"
