"""ASGI types, and helpers for the handlers that run outside Django."""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any, TypeAlias

from django.http.cookie import parse_cookie

from getaway import language

Scope: TypeAlias = dict[str, Any]
Message: TypeAlias = dict[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Message]]
Send: TypeAlias = Callable[[Message], Awaitable[None]]


def header(scope: Scope, name: bytes) -> str:
    return ",".join(value.decode("latin-1") for key, value in scope["headers"] if key == name)


def cookie(scope: Scope, name: str) -> str:
    return parse_cookie(header(scope, b"cookie")).get(name, "")


def language_of(scope: Scope) -> str:
    cookies = parse_cookie(header(scope, b"cookie"))
    return language.preferred(cookies, header(scope, b"accept-language"))


async def refuse(send: Send, status: HTTPStatus) -> None:
    await send({"type": "http.response.start", "status": status, "headers": []})
    await send({"type": "http.response.body", "body": status.phrase.encode()})
