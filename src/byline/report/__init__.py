"""One summary of a population, and the self-contained page that shows it."""

from byline.report.page import render
from byline.report.summary import summarise

__all__ = ["render", "summarise"]
