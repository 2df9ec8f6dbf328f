"""Takes a forge's webhook. It only queues a job, as a forge waits just seconds for the answer."""

from typing import Any

from litestar import MediaType, Request, Response, post
from litestar.datastructures import State
from sqlalchemy.orm import Session

from layerdiff.api.context import client_address, portal_of, throttle_of
from layerdiff.api.throttle import Limit, RateLimited
from layerdiff.errors import Refusal
from layerdiff.jobs.pulls import react
from layerdiff.pulls.webhooks import accept
from layerdiff.store.database import StoreUnavailable

PREFIX = "/webhooks/"


@post(PREFIX + "{webhook:str}", status_code=202, media_type=MediaType.TEXT)
async def receive(request: Request[Any, Any, State]) -> Response[str]:
    portal = portal_of(request)

    def take(session: Session, body: bytes) -> None:
        webhook = request.path_params["webhook"]
        react(session, *accept(session, portal.keys, webhook, request.headers, body))

    try:
        limit = Limit("deliveries", portal.settings.requests_per_minute)
        throttle_of(request).count(limit, client_address(request))
        await portal.store.run(take, await request.body())
    except RateLimited as refusal:
        return Response(
            str(refusal), status_code=429, headers={"Retry-After": str(refusal.seconds)}
        )
    except Refusal as refusal:
        status = 503 if isinstance(refusal, StoreUnavailable) else 401
        return Response(str(refusal), status_code=status)
    return Response("accepted")
