"""An OpenID Connect provider: the code flow with PKCE, up to a verified identity."""

import secrets
import ssl
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

import httpx
import msgspec
from authlib.oauth2.auth import ClientAuth
from authlib.oauth2.rfc6749.parameters import prepare_grant_uri, prepare_token_request
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from authlib.oidc.core import CodeIDToken
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry

from layerdiff.accounts.spelling import read_email, read_name
from layerdiff.errors import Refusal
from layerdiff.portal.loopback import is_private_channel
from layerdiff.portal.settings import Settings

Reply = TypeVar("Reply")

_TIMEOUT_SECONDS = 10
_CLOCK_SKEW_SECONDS = 60
# Neither "none" nor an HMAC, whose key would be the provider's public one.
_ALGORITHMS = [
    *(f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)),
    "Ed25519",
    "EdDSA",
]


class ProviderFailed(Refusal):
    """It cannot be reached, or it is not set up to work with this portal."""

    code = "PROVIDER_FAILED"


class BadIdToken(Refusal):
    code = "BAD_ID_TOKEN"


class Challenge(msgspec.Struct, frozen=True):
    """What ties the provider's answer to one attempt in one browser."""

    redirect_uri: str
    state: str = msgspec.field(default_factory=secrets.token_hex)
    nonce: str = msgspec.field(default_factory=secrets.token_hex)
    verifier: str = msgspec.field(default_factory=secrets.token_hex)


@dataclass(frozen=True)
class Identity:
    issuer: str
    subject: str
    verified_email: str | None
    name: str | None


class _Discovery(msgspec.Struct):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    userinfo_endpoint: str | None = None
    token_endpoint_auth_methods_supported: tuple[str, ...] = ("client_secret_basic",)


class _Tokens(msgspec.Struct):
    id_token: str
    access_token: str


@dataclass(frozen=True)
class Provider:
    """Nothing is cached: sign-ins are rare, and so a new key works at once."""

    issuer: str
    client_id: str
    client_secret: str | None = field(repr=False)

    @classmethod
    def of(cls, settings: Settings) -> "Provider | None":
        if not (settings.team and settings.oidc_issuer and settings.oidc_client_id):
            return None
        return cls(settings.oidc_issuer, settings.oidc_client_id, settings.oidc_client_secret)

    async def discover(self) -> _Discovery:
        address = f"{self.issuer.rstrip('/')}/.well-known/openid-configuration"
        found = await _ask(_Discovery, "discovery document", "GET", address)
        if found.issuer.rstrip("/") != self.issuer.rstrip("/"):
            raise ProviderFailed(f"the sign-on provider calls itself {found.issuer!r}")
        endpoints = (found.authorization_endpoint, found.token_endpoint, found.jwks_uri)
        if not all(map(is_private_channel, (*endpoints, found.userinfo_endpoint or self.issuer))):
            raise ProviderFailed("the sign-on provider names an endpoint that is not https")
        return found

    async def authorization_url(self, challenge: Challenge) -> str:
        return prepare_grant_uri(
            (await self.discover()).authorization_endpoint,
            self.client_id,
            "code",
            challenge.redirect_uri,
            "openid email profile",
            challenge.state,
            nonce=challenge.nonce,
            code_challenge=create_s256_code_challenge(challenge.verifier),
            code_challenge_method="S256",
        )

    async def identify(self, challenge: Challenge, code: str) -> Identity:
        found = await self.discover()
        tokens = await self._exchange(found, challenge, code)
        keys = await _ask(dict[str, Any], "keys", "GET", found.jwks_uri)
        claims = profile = self._verify(tokens, keys, found.issuer, challenge.nonce)
        if "email_verified" not in claims and found.userinfo_endpoint:
            # In the code flow a provider may keep the profile out of the ID token.
            bearer = {"Authorization": f"Bearer {tokens.access_token}"}
            profile = await _ask(dict[str, Any], "profile", "GET", found.userinfo_endpoint, bearer)
            if profile.get("sub") != claims["sub"]:
                raise BadIdToken("the profile is not that of the ID token's subject")
        # Some providers send the flag as text.
        is_verified = str(profile.get("email_verified")).lower() == "true"
        email = read_email(str(profile.get("email"))) if is_verified else None
        name = profile.get("name") or claims.get("name") or ""
        return Identity(found.issuer, claims["sub"], email, read_name(str(name)))

    async def _exchange(self, found: _Discovery, challenge: Challenge, code: str) -> _Tokens:
        if self.client_secret is None:
            method = "none"
        elif "client_secret_basic" in found.token_endpoint_auth_methods_supported:
            method = "client_secret_basic"
        else:
            method = "client_secret_post"
        form = prepare_token_request(
            "authorization_code",
            redirect_uri=challenge.redirect_uri,
            code=code,
            code_verifier=challenge.verifier,
        )
        address, headers, body = ClientAuth(self.client_id, self.client_secret, method).prepare(
            "POST",
            found.token_endpoint,
            {"Content-Type": "application/x-www-form-urlencoded"},
            form,
        )
        return await _ask(_Tokens, "tokens", "POST", address, dict(headers), body)

    def _verify(self, tokens: _Tokens, keys: Any, issuer: str, nonce: str) -> dict[str, Any]:
        # Providers add headers of their own.
        registry = JWSRegistry(algorithms=_ALGORITHMS, strict_check_header=False)
        try:
            token = jwt.decode(tokens.id_token, KeySet.import_key_set(keys), registry=registry)
            claims = CodeIDToken(
                token.claims,
                token.header,
                {
                    "iss": {"essential": True, "value": issuer},
                    "aud": {"essential": True, "value": self.client_id},
                    "sub": {"essential": True},
                },
                {"nonce": nonce, "client_id": self.client_id, "access_token": tokens.access_token},
            )
            claims.validate(leeway=_CLOCK_SKEW_SECONDS)
        except (JoseError, KeyError, TypeError, ValueError) as error:
            raise BadIdToken(f"the ID token is not valid: {error!r}") from None
        return claims


@cache
def _certificates() -> ssl.SSLContext:
    """Read once, as reading them holds up every other request."""
    return httpx.create_ssl_context()


async def _ask(
    record: type[Reply],
    what: str,
    method: str,
    address: str,
    headers: dict[str, str] | None = None,
    body: str | bytes | None = None,
) -> Reply:
    """No message repeats a request or a reply, as both hold secrets."""
    try:
        async with httpx.AsyncClient(verify=_certificates(), timeout=_TIMEOUT_SECONDS) as client:
            reply = await client.request(method, address, headers=headers, content=body)
    except (httpx.HTTPError, UnicodeError) as error:
        cause = type(error).__name__
        raise ProviderFailed(f"cannot reach the sign-on provider for its {what}: {cause}") from None
    if not reply.is_success:
        raise ProviderFailed(f"the sign-on provider refused its {what}: HTTP {reply.status_code}")
    try:
        return msgspec.json.decode(reply.content, type=record)
    except msgspec.DecodeError as error:
        raise ProviderFailed(f"cannot read the sign-on provider's {what}: {error}") from None
