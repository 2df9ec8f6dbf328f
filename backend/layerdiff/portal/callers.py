"""Who is asking."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from layerdiff.store.tables.accounts import Role
from layerdiff.store.tables.shares import ShareRow


@dataclass(frozen=True, kw_only=True)
class Caller:
    """With no arguments, a stranger."""

    name: str = ""
    user_id: str | None = None
    is_admin: bool = False
    """Of the whole portal, and so of every project."""
    roles: Mapping[str, Role] = field(default_factory=dict)
    """By the name of the project."""
    session_id: str | None = None
    """Set for a browser that signed in, and not for an API token."""
    is_read_only: bool = False
    """Whether it may use no mutation. Its roles are already capped."""
    share: ShareRow | None = None
    """Set for a guest."""
    refusal: str = "sign in, or send an API token as `Authorization: Bearer TOKEN`"
    """Why a stranger is one."""

    @property
    def is_member(self) -> bool:
        """Of the portal: neither a stranger nor a guest."""
        return self.is_admin or self.user_id is not None or bool(self.roles)

    def role_in(self, project: str) -> Role | None:
        return Role.ADMIN if self.is_admin else self.roles.get(project)


OWNER = Caller(name="Local user", is_admin=True)
