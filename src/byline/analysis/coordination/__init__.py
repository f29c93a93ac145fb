"""Accounts that act together.

`actions` are what each did and when, `matching` pairs their `moments`, `groups` joins the pairs.
"""

from byline.analysis.coordination.network import coordination

__all__ = ["coordination"]
