"""A GraphQL subscription, over the test client's WebSocket."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_PATIENCE_SECONDS = 60


@contextmanager
def subscribed(client, query: str, **variables: object) -> Iterator[Callable[[], Any]]:
    """Gives a function that waits for the next value, or for the code of the error that ends it."""
    address = str(client.base_url).replace("http", "ws", 1) + "/graphql"
    with client.websocket_connect(address, ["graphql-transport-ws"]) as socket:
        socket.send_json({"type": "connection_init"})
        assert socket.receive_json(timeout=_PATIENCE_SECONDS)["type"] == "connection_ack"
        payload = {"query": query, "variables": variables}
        socket.send_json({"type": "subscribe", "id": "1", "payload": payload})

        def receive() -> Any:
            message = socket.receive_json(timeout=_PATIENCE_SECONDS)
            if message["type"] == "complete":
                return None
            payload = message["payload"]
            if errors := payload if message["type"] == "error" else payload.get("errors"):
                return errors[0]["extensions"]["code"]
            (value,) = payload["data"].values()
            return value

        yield receive
