"""Who may use each field and route. Whatever is not listed here is denied to everyone."""

from enum import Enum, auto

from layerdiff.portal.callers import Caller
from layerdiff.portal.refusals import Forbidden, Unauthenticated, UnknownProject
from layerdiff.store.tables.accounts import Role


class Rule(Enum):
    ANYONE = auto()
    """It tells nothing, or checks a secret of its own, such as a password or a signature."""
    GUEST = auto()
    MEMBER = auto()
    """Anyone who is signed in."""
    BROWSER = auto()
    """A member's own session, so that a leaked token cannot make more credentials."""
    PORTAL_ADMIN = auto()
    PORTAL_ADMIN_IN_BROWSER = auto()
    MONITOR = auto()
    """An admin of the portal, or whoever has the metrics token, which `guard_route` checks."""
    # The rest are about the project that the field's `project` argument names.
    VIEWER_OR_GUEST = auto()
    """A guest's answers come from the link, never from the project."""
    VIEWER = auto()
    EDITOR = auto()
    PROJECT_ADMIN = auto()
    PROJECT_ADMIN_IN_BROWSER = auto()


FIELDS: dict[str, Rule] = {
    # Reading models
    "Query.models": Rule.VIEWER,
    "Query.factories": Rule.VIEWER,
    "Query.graph": Rule.VIEWER_OR_GUEST,
    "Query.suggestedCalls": Rule.VIEWER,
    "Query.pythonExport": Rule.VIEWER,
    "Query.review": Rule.VIEWER_OR_GUEST,
    "Query.reviewMarkdown": Rule.VIEWER,
    "Query.modelDiff": Rule.VIEWER_OR_GUEST,
    "Query.source": Rule.VIEWER_OR_GUEST,
    "Query.matchingCaptures": Rule.VIEWER,
    "Query.captureOverlay": Rule.VIEWER,
    "Query.compareCaptures": Rule.VIEWER,
    # Projects and their hosts
    "Query.projects": Rule.MEMBER,
    "Query.project": Rule.VIEWER,
    "Query.forgeHosts": Rule.MEMBER,
    "Mutation.addProject": Rule.MEMBER,
    "Mutation.addLocalProject": Rule.PORTAL_ADMIN,
    "Mutation.setProjectToken": Rule.PROJECT_ADMIN,
    "Mutation.removeProject": Rule.PROJECT_ADMIN,
    "Mutation.allowForgeHost": Rule.PORTAL_ADMIN,
    "Mutation.removeForgeHost": Rule.PORTAL_ADMIN,
    # Share links
    "Query.shared": Rule.GUEST,
    "Query.shareLinks": Rule.EDITOR,
    "Mutation.shareReview": Rule.EDITOR,
    "Mutation.shareGraph": Rule.EDITOR,
    "Mutation.revokeShareLink": Rule.EDITOR,
    # Stored captures
    "Query.captures": Rule.VIEWER,
    "Query.capture": Rule.VIEWER,
    "Query.captureSource": Rule.VIEWER,
    "Mutation.deleteCapture": Rule.EDITOR,  # And another's capture needs an admin.
    # Accounts
    "Query.session": Rule.ANYONE,
    "Query.accountLink": Rule.ANYONE,
    "Mutation.setUp": Rule.ANYONE,
    "Mutation.signIn": Rule.ANYONE,
    "Mutation.join": Rule.ANYONE,
    "Mutation.resetPassword": Rule.ANYONE,
    "Mutation.startSingleSignOn": Rule.ANYONE,
    "Mutation.signOut": Rule.ANYONE,
    "Query.apiTokens": Rule.MEMBER,
    "Mutation.revokeApiToken": Rule.MEMBER,
    "Mutation.createApiToken": Rule.BROWSER,
    "Mutation.changePassword": Rule.BROWSER,
    "Mutation.renameAccount": Rule.BROWSER,
    "Mutation.acceptInvitation": Rule.BROWSER,
    "Query.people": Rule.PORTAL_ADMIN,
    "Query.invitations": Rule.PORTAL_ADMIN,
    "Mutation.revokeInvitation": Rule.PORTAL_ADMIN,
    "Mutation.disablePerson": Rule.PORTAL_ADMIN,
    "Mutation.removePerson": Rule.PORTAL_ADMIN,
    "Mutation.invite": Rule.PORTAL_ADMIN_IN_BROWSER,
    "Mutation.createPasswordReset": Rule.PORTAL_ADMIN_IN_BROWSER,
    "Mutation.setAdmin": Rule.PORTAL_ADMIN_IN_BROWSER,
    "Mutation.enablePerson": Rule.PORTAL_ADMIN_IN_BROWSER,
    "Query.members": Rule.VIEWER,
    "Query.projectInvitations": Rule.PROJECT_ADMIN,
    "Mutation.setMember": Rule.PROJECT_ADMIN,
    "Mutation.removeMember": Rule.PROJECT_ADMIN,
    "Mutation.revokeProjectInvitation": Rule.PROJECT_ADMIN,
    "Mutation.inviteToProject": Rule.PROJECT_ADMIN_IN_BROWSER,
    # Jobs and live graphs
    "Query.jobs": Rule.VIEWER,
    "Query.job": Rule.VIEWER,
    "Mutation.refreshProject": Rule.EDITOR,
    "Subscription.jobs": Rule.VIEWER,
    "Query.liveGraphs": Rule.VIEWER,
    "Query.liveGraph": Rule.VIEWER,
    "Mutation.followModel": Rule.EDITOR,
    "Mutation.unfollowModel": Rule.EDITOR,
    "Mutation.saveArrangement": Rule.EDITOR,
    "Subscription.liveGraph": Rule.VIEWER,
    "Subscription.liveGraphs": Rule.VIEWER,
    # The capture service
    "Query.captureServiceProblem": Rule.EDITOR,
    "Mutation.recordCapture": Rule.EDITOR,
    "Mutation.enableCaptures": Rule.PORTAL_ADMIN,
    "Mutation.disableCaptures": Rule.PROJECT_ADMIN,
    # Pull requests
    "Query.pullRequests": Rule.VIEWER,
    "Query.pullRequest": Rule.VIEWER,
    "Query.pullRequestUpdated": Rule.VIEWER,
    "Query.findPullRequest": Rule.MEMBER,
    "Query.pullRequestBot": Rule.PROJECT_ADMIN,
    "Query.webhook": Rule.PROJECT_ADMIN,
    "Mutation.setPullRequestBot": Rule.PROJECT_ADMIN,
    "Mutation.createWebhook": Rule.PROJECT_ADMIN,
    "Mutation.removeWebhook": Rule.PROJECT_ADMIN,
}

ROUTES: dict[str, Rule] = {
    "/graphql": Rule.ANYONE,  # Each field has its own rule.
    "/healthz": Rule.ANYONE,
    "/readyz": Rule.ANYONE,
    "/metrics": Rule.MONITOR,
    "/webhooks/{webhook}": Rule.ANYONE,  # A delivery is signed.
    "/auth/oidc/callback": Rule.ANYONE,
    "/captures/{project}": Rule.EDITOR,
    "/captures/{project}/{capture}": Rule.VIEWER,
    # The Canvas holds no data.
    "/": Rule.ANYONE,
    "/{address}": Rule.ANYONE,
    "/assets/{file_path}": Rule.ANYONE,
}

WITHOUT_CREDENTIALS = {Rule.GUEST, Rule.VIEWER_OR_GUEST, Rule.VIEWER}
"""No query with one of these rules gives a token, a link or a secret."""

_ROLES = {
    Rule.VIEWER_OR_GUEST: Role.VIEWER,
    Rule.VIEWER: Role.VIEWER,
    Rule.EDITOR: Role.EDITOR,
    Rule.PROJECT_ADMIN: Role.ADMIN,
}

_IN_BROWSER = {
    Rule.BROWSER: Rule.MEMBER,
    Rule.PORTAL_ADMIN_IN_BROWSER: Rule.PORTAL_ADMIN,
    Rule.PROJECT_ADMIN_IN_BROWSER: Rule.PROJECT_ADMIN,
}
"""The rules that ask for a session on top of another rule."""


def require(rule: Rule | None, caller: Caller, project: str | None = None) -> None:
    if rule is None:
        raise Forbidden("nobody may use this, as it has no access rule")
    if rule is Rule.ANYONE:
        return
    if caller.share is not None:
        if rule not in (Rule.GUEST, Rule.VIEWER_OR_GUEST):
            raise Forbidden("a share link opens only what was shared")
    elif not caller.is_member:
        raise Unauthenticated(caller.refusal)
    elif rule is Rule.GUEST:
        raise Forbidden("this needs a link's token, as `Authorization: Share TOKEN`")
    elif rule in _IN_BROWSER:
        require(_IN_BROWSER[rule], caller, project)
        if caller.session_id is None:
            raise Forbidden("this needs a sign-in with a password or single sign-on")
    elif rule in (Rule.PORTAL_ADMIN, Rule.MONITOR) and not caller.is_admin:
        raise Forbidden("this needs an admin of the portal")
    elif needed := _ROLES.get(rule):
        role = None if project is None else caller.role_in(project)
        if role is None:
            # As for one that does not exist, so that its name is not given away.
            raise UnknownProject.named(project or "")
        if not role.includes(needed):
            raise Forbidden(f"this needs the {needed} role in {project}, and yours is {role}")
