"""`byline serve`."""

import os

import byline
from byline.cli.options import ModelOption


def serve(
    *,
    model: ModelOption = None,
    host: str = "127.0.0.1",
    port: int = 8000,
    max_authors: int = 1000,
    max_megabytes: int = 16,
) -> None:
    """Answer predict and explain requests over HTTP.

    Parameters
    ----------
    host
        The address to listen on. Any but loopback needs a token in the variable BYLINE_TOKEN.
    port
        0 picks a free one.
    max_authors
        The most authors in one request.
    max_megabytes
        The largest body of a request.
    """
    from byline import server

    token = os.environ.get("BYLINE_TOKEN") or None
    limits = {"max_authors": max_authors, "max_megabytes": max_megabytes}
    server.serve(byline.load(model), host=host, port=port, token=token, **limits)
