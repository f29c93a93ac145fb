"""A summary as one HTML file that loads nothing and runs no script but its own."""

import hashlib
from base64 import b64encode
from importlib.metadata import version
from pathlib import Path

import jinja2

from byline.report import figures
from byline.report.posts import shown
from byline.report.summary import Summary
from byline.scoring.population import LEAST_AUTHORS
from byline.text.plurals import counted

_TEMPLATES = Path(__file__).with_name("templates")
_SCRIPTS = ("common.js", "search.js", "evidence.js", "roster.js")  # one script, in this order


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
    style = (_TEMPLATES / "report.css").read_text("utf-8")
    script = "".join((_TEMPLATES / "scripts" / name).read_text("utf-8") for name in _SCRIPTS)
    digest = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = templates().get_template("report.html")
    return page.render(
        summary, title=title, version=version("byline"), style=style, script=script, script_digest=digest
    )


def templates() -> jinja2.Environment:
    """The templates, with the filters that `macros.html` rests on."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "count": "{:,}".format,
        "counted": counted,
        "extent": figures.extent,
        "percent": figures.percent,
        "points": figures.points,
        "probability": figures.probability,
        "shown": shown,
    }
    environment.globals |= {"span": figures.span, "FEW": LEAST_AUTHORS}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment
