"""A minimal client for a Kubernetes API server on the loopback interface."""

from __future__ import annotations

import http.client
import json
import ssl
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import Any

Json = dict[str, Any]

HOST = "127.0.0.1"
PATIENCE = 240  # seconds
FIRST_PAUSE, LONGEST_PAUSE = 0.02, 0.2  # seconds between two looks at what is awaited


class ApiError(Exception):
    """The API server, or kubectl, refused a request."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def wait_for(what: str, ready: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    pause = FIRST_PAUSE
    while not ready():
        if time.monotonic() > deadline:
            raise TimeoutError(f"timed out waiting for {what}")
        time.sleep(pause)
        pause = min(pause * 1.5, LONGEST_PAUSE)


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def now() -> str:
    return timestamp(time.time())


class Api:
    """One connection, with a bearer token."""

    def __init__(self, port: int, certificate: Path, token: str) -> None:
        context = ssl.create_default_context(cafile=certificate)
        self.connection = http.client.HTTPSConnection(HOST, port, context=context, timeout=120)
        self.token = token

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        """Send one request. An object that has already gone reads as empty."""
        kind = "merge-patch+json" if method == "PATCH" else "json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": f"application/{kind}"}
        self.connection.request(method, path, json.dumps(body) if body else None, headers)
        response = self.connection.getresponse()
        text = response.read().decode()
        if response.status == HTTPStatus.NOT_FOUND and method != "POST":
            return {}
        if response.status >= HTTPStatus.BAD_REQUEST:
            raise ApiError(f"{method} {path}: {text}", response.status)
        reply: Json = json.loads(text) if text.startswith("{") else {}
        return reply

    def items(self, path: str) -> list[Json]:
        return list(self.call("GET", path)["items"])

    def revision(self) -> str:
        """A number that rises with every write to any object."""
        return str(self.call("GET", "/api/v1/podtemplates")["metadata"]["resourceVersion"])

    def is_up(self) -> bool:
        try:
            self.call("GET", "/readyz")
            return bool(self.call("GET", "/api/v1/namespaces/default"))
        except (OSError, ApiError):
            self.connection.close()
            time.sleep(0.5)
            return False


def address(collection: str, item: Json) -> str:
    """The path of an item, given that of its collection over all namespaces."""
    root, kind = collection.rsplit("/", 1)
    meta = item["metadata"]
    scope = f"/namespaces/{meta['namespace']}" if "namespace" in meta else ""
    return f"{root}{scope}/{kind}/{meta['name']}"


def nudge(api: Api, collection: str, item: Json) -> None:
    """Change an annotation, so that the item's controller looks at it again."""
    api.call("PATCH", address(collection, item), {"metadata": {"annotations": {"placeground/nudge": str(time.time())}}})


def condition(item: Json, kind: str) -> Json:
    """The item's status condition of this type, or else an empty one."""
    return next((each for each in item["status"].get("conditions", []) if each["type"] == kind), {})
