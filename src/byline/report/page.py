"""A summary as one HTML file that loads nothing and runs no script but its own."""

import hashlib
from base64 import b64encode
from importlib.metadata import version
from pathlib import Path

import jinja2

from byline.report.summary import Summary

_TEMPLATES = Path(__file__).with_name("templates")


def render(summary: Summary, title: str = "Author profiles") -> str:
    """A report as one HTML page.

    Parameters
    ----------
    summary
        From `summarise`.
    title
        The page's heading.

    Examples
    --------
    >>> summary = byline.report.summarise(byline.load(), "examples/posts.csv")
    >>> "Our sample" in render(summary, "Our sample")
    True
    """
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"count": "{:,}".format, "percent": "{:.1%}".format}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    style, script = ((_TEMPLATES / name).read_text("utf-8") for name in ("report.css", "roster.js"))
    digest = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.get_template("report.html").render(
        summary, title=title, version=version("byline"), style=style, script=script, script_digest=digest
    )
