"""Every query, mutation, subscription and route, as every kind of caller.

Who is let in is written out here, apart from the product's own table, so that a new field fails
until someone has decided twice.
"""

import asyncio
from types import SimpleNamespace

import pytest
import strawberry
from argon2 import PasswordHasher
from graphql import GraphQLField, build_schema, get_named_type, is_leaf_type, is_required_argument
from litestar import get
from litestar.exceptions import WebSocketDisconnect

from layerdiff.accounts import tokens
from layerdiff.api import rules
from layerdiff.api.guards import guarded
from layerdiff.api.schema import schema
from layerdiff.portal.callers import OWNER
from layerdiff.portal.registry import add_folder
from layerdiff.store.tables.accounts import Role, UserRow
from tests.support.sockets import subscribed

SCHEMA = build_schema(schema.as_str())
FIELDS = {
    f"{root.name}.{name}": field
    for root in (SCHEMA.query_type, SCHEMA.mutation_type, SCHEMA.subscription_type)
    for name, field in root.fields.items()
}

PASSWORD_HASH = PasswordHasher(1, 8, 1).hash("a password")

PORTAL_ADMINS = {"portal admin", "portal admin's script"}
PROJECT_ADMINS = PORTAL_ADMINS | {"project admin"}
EDITORS = PROJECT_ADMINS | {"editor"}
VIEWERS = EDITORS | {"viewer"}
MEMBERS = VIEWERS | {"member of another project"}
GUESTS = {"guest of a review", "guest of a graph"}
EVERYONE = MEMBERS | GUESTS | {"stranger"}
SCRIPTS = {"portal admin's script"}

AUDIENCES = [
    (
        EVERYONE,
        """Query.session Query.accountLink Mutation.setUp Mutation.signIn Mutation.join
        Mutation.resetPassword Mutation.startSingleSignOn Mutation.signOut""",
    ),
    (GUESTS, "Query.shared"),
    (
        MEMBERS,
        """Query.projects Query.forgeHosts Query.findPullRequest Query.apiTokens
        Mutation.addProject Mutation.revokeApiToken""",
    ),
    (
        MEMBERS - SCRIPTS,
        """Mutation.createApiToken Mutation.changePassword Mutation.renameAccount
        Mutation.acceptInvitation""",
    ),
    (VIEWERS | GUESTS, "Query.source"),
    (VIEWERS | {"guest of a review"}, "Query.review Query.modelDiff"),
    (VIEWERS | {"guest of a graph"}, "Query.graph"),
    (
        VIEWERS,
        """Query.project Query.models Query.factories Query.suggestedCalls Query.pythonExport
        Query.reviewMarkdown Query.members Query.jobs Query.job Query.liveGraphs Query.liveGraph
        Query.pullRequests Query.pullRequest Query.pullRequestUpdated
        Query.captures Query.capture Query.captureSource
        Query.matchingCaptures Query.captureOverlay Query.compareCaptures
        Subscription.jobs Subscription.liveGraph Subscription.liveGraphs""",
    ),
    (
        EDITORS,
        """Query.shareLinks Mutation.shareReview Mutation.shareGraph Mutation.revokeShareLink
        Mutation.refreshProject Mutation.followModel Mutation.unfollowModel
        Query.captureServiceProblem Mutation.recordCapture
        Mutation.saveArrangement Mutation.deleteCapture""",
    ),
    (PROJECT_ADMINS - SCRIPTS, "Mutation.inviteToProject"),
    (
        PORTAL_ADMINS,
        """Query.people Query.invitations Mutation.addLocalProject Mutation.allowForgeHost
        Mutation.removeForgeHost Mutation.revokeInvitation Mutation.disablePerson
        Mutation.removePerson Mutation.enableCaptures""",
    ),
    (
        PORTAL_ADMINS - SCRIPTS,
        "Mutation.invite Mutation.createPasswordReset Mutation.setAdmin Mutation.enablePerson",
    ),
    (
        PROJECT_ADMINS,
        """Query.projectInvitations Query.pullRequestBot Query.webhook Mutation.setProjectToken
        Mutation.setMember Mutation.removeMember Mutation.revokeProjectInvitation
        Mutation.setPullRequestBot Mutation.createWebhook Mutation.removeWebhook
        Mutation.disableCaptures Mutation.removeProject""",  # This one must come last.
    ),
]
ALLOWED = {name: callers for callers, names in AUDIENCES for name in names.split()}

ROUTES = {
    "/graphql": ("POST", "/graphql", 400),
    "/healthz": ("GET", "/healthz", 200),
    "/readyz": ("GET", "/readyz", 200),
    "/": ("GET", "/", 200),
    "/{address}": ("GET", "/p/nets", 200),
    "/assets/{file_path}": ("GET", "/assets/app.js", 200),
    "/webhooks/{webhook}": ("POST", "/webhooks/unsigned", 401),
    "/auth/oidc/callback": ("GET", "/auth/oidc/callback", 303),
}
"""None of these answers by who asks: each gives every caller this status, and the same body."""

GUARDED_ROUTES = {
    "/captures/{project}": ("POST", "/captures/nets", EDITORS),
    "/captures/{project}/{capture}": ("GET", "/captures/nets/x", VIEWERS),
    "/metrics": ("GET", "/metrics", PORTAL_ADMINS),
}

DENIALS = {"UNAUTHENTICATED", "FORBIDDEN", "UNKNOWN_PROJECT"}


@pytest.fixture
def sides(nets):
    return {"base": nets.git("rev-parse", "HEAD~1"), "head": nets.git("rev-parse", "HEAD")}


@pytest.fixture(params=sorted(EVERYONE))
def caller(request):
    return request.param


@pytest.fixture
def become(team, caller, nets):
    """Gives a client with new credentials of the caller, as a field may end the old ones."""
    with team.portal.store.begin() as session:
        add_folder(session, nets.clone("other").path)
    if caller == "stranger":
        return team.stranger
    if caller in GUESTS:
        shared = 'shareGraph(project: "nets", model: "model.py:Net")'
        if caller == "guest of a review":
            shared = 'shareReview(project: "nets", base: "HEAD~1", head: "HEAD")'
        sharer = team.browser(team.add("sharer", nets=Role.EDITOR))
        link = sharer.answer(f"mutation {{ {shared} {{ url }} }}")["url"]
        return lambda: team.guest(link)
    roles = {
        "member of another project": {"other": Role.ADMIN},
        "viewer": {"nets": Role.VIEWER, "other": Role.ADMIN},
        "editor": {"nets": Role.EDITOR},
        "project admin": {"nets": Role.ADMIN},
    }
    user = team.add("caller", caller in PORTAL_ADMINS, **roles.get(caller, {}))
    with team.portal.store.begin() as session:
        session.get_one(UserRow, user.id).password_hash = PASSWORD_HASH
    return lambda: (team.script if caller in SCRIPTS else team.browser)(user)


def operation(name: str, field: GraphQLField, sides: dict[str, str]) -> str:
    """Asks about `nets`. Any other argument that it needs is of the right type, and no more."""
    root, name = name.split(".")
    known = {"project": "nets", "model": "model.py:Net", "path": "model.py"}
    known |= {**sides, "rev": sides["head"]} | ({"name": "nets"} if name == "project" else {})
    written = []
    for key, argument in field.args.items():
        kind = get_named_type(argument.type)
        if key in known:
            written.append(f'{key}: "{known[key]}"')
        elif is_required_argument(argument):
            plain = {"String": '"x"', "Int": "1", "Boolean": "false"}
            written.append(f"{key}: {plain.get(kind.name) or next(iter(kind.values))}")
    arguments = f"({', '.join(written)})" if written else ""
    selection = "" if is_leaf_type(get_named_type(field.type)) else "{ __typename }"
    return f"{root.lower()} {{ {name}{arguments} {selection} }}"


def codes_of(client, name, sides) -> set[str]:
    query = operation(name, FIELDS[name], sides)
    if query.startswith("subscription"):
        with subscribed(client, query) as receive:
            event = receive()
        assert event not in ("BAD_QUERY", "INTERNAL")
        return {event} if isinstance(event, str) else set()
    body = client.query(query)
    codes = {error["extensions"]["code"] for error in body.get("errors", [])}
    assert not codes & {"BAD_QUERY", "INTERNAL"}, body
    if codes & DENIALS:
        assert not any((body.get("data") or {}).values()), body
    return codes


def test_every_field_and_route_has_a_rule_and_an_audience(client):
    assert set(FIELDS) == set(rules.FIELDS) == set(ALLOWED)
    served = {route.path_format for route in client.app.routes}
    assert served == set(rules.ROUTES) == {*ROUTES, *GUARDED_ROUTES}


def test_fields_let_in_their_audience_and_nobody_else(caller, become, sides, stored):
    denied = [name for name, callers in ALLOWED.items() if caller not in callers]
    client = become()
    client.query("{ __typename }")  # A token's first use is recorded, in the background.
    tokens._RECORDER.submit(int).result()
    before = stored()
    assert [name for name in denied if not codes_of(client, name, sides) & DENIALS] == []
    assert stored() == before

    allowed = [name for name in ALLOWED if name not in denied]
    assert [name for name in allowed if codes_of(become(), name, sides) & DENIALS] == []


def test_routes_tell_nobody_outside_their_audience_more_than_a_stranger(
    team, caller, become, tmp_path
):
    (tmp_path / "canvas/assets").mkdir(parents=True)
    for file in ("index.html", "assets/app.js"):
        (tmp_path / "canvas" / file).write_text("the Canvas")
    for method, address, status in ROUTES.values():
        own = become().request(method, address, follow_redirects=False)
        public = team.stranger().request(method, address, follow_redirects=False)
        assert (own.status_code, own.text) == (status, public.text), address
    for method, address, audience in GUARDED_ROUTES.values():
        response = become().request(method, address)
        code = None if response.is_success else response.json()["code"]
        assert (code in DENIALS) == (caller not in audience), address


def test_lists_and_errors_do_not_give_away_a_project(team, nets):
    with team.portal.store.begin() as session:
        add_folder(session, nets.clone("other").path)
    outsider = team.browser(team.add("outsider", other=Role.ADMIN))
    assert outsider.answer("{ projects { name folder } }") == [{"name": "other", "folder": None}]
    for name in ("nets", "absent"):
        refusal = outsider.error(f'{{ project(name: "{name}") {{ name }} }}')
        assert refusal == ("UNKNOWN_PROJECT", f"unknown project {name!r}")


def test_a_field_with_no_rule_is_denied_even_to_the_owner():
    @strawberry.type
    class Forgotten:
        @strawberry.field
        async def secret(self) -> str:
            return "leaked"

    unruled = strawberry.Schema(guarded("Query", "", Forgotten))
    context = SimpleNamespace(caller=OWNER, is_writing=False, fields=set())
    context.connection = SimpleNamespace(scope={"state": {}})
    result = asyncio.run(unruled.execute("{ secret }", context_value=context))
    assert (result.data, result.errors[0].original_error.code) == (None, "FORBIDDEN")


def test_a_route_with_no_rule_is_denied_even_to_the_owner(client):
    @get("/forgotten")
    async def forgotten() -> str:
        return "leaked"

    client.app.register(forgotten)
    assert client.get("/forgotten").status_code == 403


def test_another_site_cannot_use_a_session(team):
    member = team.browser(team.add("member", nets=Role.EDITOR))
    foreign = {"origin": "https://elsewhere.invalid"}
    assert member.post("/graphql", json={"query": "{ a }"}, headers=foreign).status_code == 403
    member.headers.update(foreign)
    with pytest.raises(WebSocketDisconnect), subscribed(member, "subscription { a }"):
        pass
