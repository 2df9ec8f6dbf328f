"""The headers that tell a browser how far to trust an answer, and whether to keep it."""

from litestar.datastructures import MutableScopeHeaders
from litestar.types import Message, Scope

from layerdiff.portal.settings import Settings

CONTENT_SECURITY_POLICY = "; ".join(
    [
        "default-src 'self'",
        # The editor writes its own style sheet, and an exported picture carries its styles.
        "style-src 'self' 'unsafe-inline'",
        # A PNG is drawn from an SVG in memory, which holds its fonts.
        "img-src 'self' blob: data:",
        "font-src 'self' data:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)
"""The Canvas shows text from repositories, so the browser is told to trust no other host."""

_ALWAYS = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    # An address may hold a share link or an invitation.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=(), payment=(), usb=()",
}
# Not for subdomains, which may be somebody else's.
_HTTPS_ONLY = f"max-age={365 * 24 * 3600}"


async def secure(message: Message, scope: Scope) -> None:
    """Static files get no `response_headers`, and a worker obeys the policy of its own script."""
    if message["type"] != "http.response.start":
        return
    headers = MutableScopeHeaders.from_message(message)
    headers.update(_ALWAYS)
    # An answer is private unless its route says otherwise.
    headers.setdefault("Cache-Control", "no-store")
    settings: Settings = scope["litestar_app"].state.portal.settings
    if (settings.public_url or "").startswith("https:"):
        headers["Strict-Transport-Security"] = _HTTPS_ONLY
