"""Which account an identity from single sign-on opens."""

from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from layerdiff.accounts.credentials import revoke
from layerdiff.accounts.invitations import add_invited, open_invitations, redeem
from layerdiff.accounts.links import find_link, withdraw, withdraw_resets
from layerdiff.accounts.people import account_at, add_person
from layerdiff.accounts.provider import Identity
from layerdiff.accounts.spelling import MAX_NAME_LENGTH
from layerdiff.errors import Refusal
from layerdiff.portal.refusals import Conflict
from layerdiff.portal.settings import Settings
from layerdiff.store.tables.accounts import AccountLinkRow, IdentityRow, LinkKind, UserRow


class UnverifiedEmail(Refusal):
    code = "UNVERIFIED_EMAIL"


class NotInvited(Refusal):
    code = "NOT_INVITED"


class OtherIdentity(Refusal):
    code = "OTHER_IDENTITY"


class OtherInvitee(Refusal):
    code = "OTHER_INVITEE"


def account_for(
    session: Session,
    settings: Settings,
    identity: Identity,
    invitation_secret: str | None,
    present_user_id: str | None,
) -> tuple[UserRow, bool]:
    """Also whether the account lost its other credentials."""
    email = identity.verified_email
    invitation = None
    if invitation_secret:
        invitation = find_link(session, invitation_secret, LinkKind.INVITATION)
    is_reclaimed = False
    if known := session.get(IdentityRow, (identity.issuer, identity.subject)):
        user = session.get_one(UserRow, known.user_id)
    else:
        user = account_at(session, email) or _admit(session, settings, identity, invitation)
        if user.email == email and not user.owns_email and user.id != present_user_id:
            is_reclaimed = _reclaim(session, user)
        _attach(session, user, identity)
    if invitation:
        if invitation.email != user.email:
            raise OtherInvitee("the invitation is for another address")
        redeem(session, invitation, user)
    if user.email == email:
        user.owns_email = True
        for each in open_invitations(session, email=email):
            redeem(session, each, user)
    return user, is_reclaimed


def has_identity(session: Session, user_id: str) -> bool:
    return session.scalar(select(IdentityRow).filter_by(user_id=user_id).limit(1)) is not None


def _admit(
    session: Session, settings: Settings, identity: Identity, invitation: AccountLinkRow | None
) -> UserRow:
    email = identity.verified_email
    if email is None:
        if invitation is None:
            raise UnverifiedEmail("the provider gave no verified e-mail address")
        return add_invited(session, invitation, _name(identity, invitation.email or ""))
    if invitations := open_invitations(session, email=email):
        return add_invited(session, invitations[0], _name(identity, email), owns_email=True)
    if invitation:
        raise OtherInvitee("the invitation is for another address")
    if not settings.joining_domains & {"*", email.rpartition("@")[2]}:
        raise NotInvited(f"{email} has no account and no invitation")
    return add_person(session, email, _name(identity, email), owns_email=True)


def _name(identity: Identity, email: str) -> str:
    return identity.name or email.partition("@")[0][:MAX_NAME_LENGTH]


def _reclaim(session: Session, user: UserRow) -> bool:
    """Whoever opened the invitation may not be the address's owner, and must keep no way in."""
    had_password = user.password_hash is not None
    user.password_hash = None
    session.flush()
    revoke(session, user_id=user.id)
    session.execute(delete(IdentityRow).filter_by(user_id=user.id))
    withdraw(session, author_id=user.id)
    withdraw_resets(session, user)
    return had_password


def _attach(session: Session, user: UserRow, identity: Identity) -> None:
    # A provider may give a leaver's address to someone else.
    if session.scalar(select(IdentityRow).filter_by(user_id=user.id, issuer=identity.issuer)):
        raise OtherIdentity(f"the account of {user.email} belongs to another identity")
    session.add(IdentityRow(issuer=identity.issuer, subject=identity.subject, user_id=user.id))
    try:
        session.flush()
    except IntegrityError:
        raise Conflict("another sign-in was under way; try again") from None
