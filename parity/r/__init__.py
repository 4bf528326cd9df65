"""The only code that imports rpy2. Importing this package does not start R; the first call does."""

from parity.r.session import call, unavailable_reason

__all__ = ["call", "unavailable_reason"]
