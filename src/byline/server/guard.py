"""What a request must pass before its body is parsed."""

import secrets
from collections.abc import Awaitable, Callable
from ipaddress import ip_address
from typing import Any

import orjson
from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def guarded_route(token: str | None, max_bytes: int) -> type[APIRoute]:
    """Routes that check the caller first. FastAPI's dependencies run only after the body is read."""

    class LimitedRequest(Request):
        async def body(self) -> bytes:
            if not hasattr(self, "_body"):
                chunks, size = [], 0
                async for chunk in self.stream():
                    chunks.append(chunk)
                    size += len(chunk)
                    if size > max_bytes:
                        raise HTTPException(413, f"The body is over {max_bytes:,} bytes. Send less at once.")
                self._body = b"".join(chunks)
            return self._body

        async def json(self) -> Any:
            return orjson.loads(await self.body())

    class GuardedRoute(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Any]:
            handle: Callable[[Request], Awaitable[Response]] = super().get_route_handler()

            async def guarded(request: Request) -> Response:
                _check_caller(request, token)
                return await handle(LimitedRequest(request.scope, request.receive))

            return guarded

    return GuardedRoute


def _check_caller(request: Request, token: str | None) -> None:
    if token:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secrets.compare_digest(given.encode(), token.encode()):
            advice = "The token is missing or wrong. Send the header Authorization: Bearer TOKEN."
            raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})
    elif not is_loopback(request.url.hostname or ""):
        # A web page can point a name of its own at the loopback address, and so can a proxy.
        raise HTTPException(403, "Without a token, the Host must be a loopback address. Set BYLINE_TOKEN.")
