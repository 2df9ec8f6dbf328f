"""Puts the rules in front of every route and every root field."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any

from litestar.exceptions import PermissionDeniedException
from litestar.handlers import BaseRouteHandler
from strawberry.extensions import FieldExtension
from strawberry.tools import merge_types
from strawberry.types import get_object_definition
from strawberry.utils.str_converters import to_camel_case

from layerdiff.api.admission import admit
from layerdiff.api.authorization import holds_token
from layerdiff.api.context import Connection, Info, identify_caller, portal_of
from layerdiff.api.noting import Noting
from layerdiff.api.rules import FIELDS, ROUTES, Rule, require
from layerdiff.errors import Refusal
from layerdiff.portal.refusals import Forbidden


async def guard_route(connection: Connection, _: BaseRouteHandler) -> None:
    rule = ROUTES.get(connection.scope["path_template"] or "/")
    token = portal_of(connection).settings.metrics_token
    if rule is Rule.MONITOR and token and holds_token(connection.headers, token):
        return
    if rule is not Rule.ANYONE:
        try:
            connection.state.caller = caller = await admit(connection)
            require(rule, caller, connection.path_params.get("project"))
        except Refusal as refusal:
            raise PermissionDeniedException(str(refusal)) from refusal


def guarded(name: str, description: str, *parts: type) -> type:
    """A root type with the fields of all its parts. Other types are only reached through these."""
    root = merge_types(name, parts)
    definition = get_object_definition(root, strict=True)
    definition.description = description
    writes = name == "Mutation"
    for field in definition.fields:
        label = f"{name}.{field.graphql_name or to_camel_case(field.python_name)}"
        rule = FIELDS.get(label)
        # `project(name:)` is the one field that calls its project something else.
        subject = "name" if field.python_name == "project" else "project"
        field.extensions.append(_Guard(rule, subject, field.is_subscription, writes))
        field.extensions.append(Noting(label, rule, writes))
    return root


class _Guard(FieldExtension):
    def __init__(
        self, rule: Rule | None, subject: str, is_subscription: bool, writes: bool
    ) -> None:
        self._rule = rule
        self._subject = subject
        self._is_subscription = is_subscription
        self._writes = writes

    async def resolve_async(
        self, next_: Callable[..., Any], source: object, info: Info, **arguments: Any
    ) -> object:
        project = arguments.get(self._subject)
        require(self._rule, info.context.caller, project)
        if self._writes and info.context.caller.is_read_only:
            raise Forbidden("this access is read-only")
        answer = next_(source, info, **arguments)
        return self._while_allowed(answer, info, project) if self._is_subscription else await answer

    async def _while_allowed(
        self, events: AsyncGenerator[object], info: Info, project: str | None
    ) -> AsyncGenerator[object]:
        """A subscription may outlive its role or its token."""
        async with aclosing(events):
            async for event in events:
                require(self._rule, await identify_caller(info.context.connection), project)
                yield event
