"""A model behind HTTP: the `serve` extra."""

from byline.errors import require

require("serve")

from byline.server.app import create_app  # noqa: E402
from byline.server.listening import serve  # noqa: E402

__all__ = ["create_app", "serve"]
