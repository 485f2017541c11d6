"""amtool parses English into semantic graphs by AM dependency parsing.

What this module exports is the whole public API; every other module is private.
"""

__version__ = "0.1.0"

__all__ = ["__version__"]
