"""Runs the app in uvicorn."""

import socket

import uvicorn

from byline.authors import Author
from byline.errors import BylineError
from byline.model import Model
from byline.runtime import progress
from byline.server.app import MAX_AUTHORS, MAX_MEGABYTES, create_app
from byline.server.guard import is_loopback

_SHORTEST_TOKEN = 16
_MAX_CONNECTIONS = 128  # with the limit on a body, this bounds the memory


def serve(
    model: Model,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    token: str | None = None,
    max_authors: int = MAX_AUTHORS,
    max_megabytes: int = MAX_MEGABYTES,
) -> None:
    """Answer requests until interrupted. Any address but loopback needs a token."""
    if not is_loopback(host) and len(token or "") < _SHORTEST_TOKEN:
        raise BylineError(
            f"`host=` {host} can be reached from other machines, so it needs a token. Set BYLINE_TOKEN to a "
            f"secret of {_SHORTEST_TOKEN} characters or more, such as `openssl rand -hex 16` prints."
        )
    app = create_app(model, token=token, max_authors=max_authors, max_megabytes=max_megabytes)
    with _listen(host, port) as listener:
        # Compiled loops load on first use: not at the first caller's expense.
        model.predict([Author(lang, ["Warming up."], lang) for lang in model.validation])
        name = f"[{host}]" if ":" in host else host
        progress.say(f"Serving on http://{name}:{listener.getsockname()[1]}. Ctrl-C stops it.")
        # An access log would hold whatever a caller put in a URL.
        config = uvicorn.Config(app, log_level="error", access_log=False, limit_concurrency=_MAX_CONNECTIONS)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port < 65536:
        raise BylineError(f"`port=` must be from 0 to 65535, not {port}.")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise BylineError(
            f"Cannot listen on {host} port {port}: {error.strerror}. Choose another `host=` or `port=`."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else a small answer waits 40 ms
    return listener
