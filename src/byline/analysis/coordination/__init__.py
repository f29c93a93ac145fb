"""Accounts that act together: `actions` are what each did and when, `matching` pairs them, `network` joins the pairs."""

from byline.analysis.coordination.network import coordination

__all__ = ["coordination"]
