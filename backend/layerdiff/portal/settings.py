"""How a portal is set up. A flag wins over its variable: `LAYERDIFF_` and the field's name."""

import re
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import msgspec
import platformdirs

from layerdiff.errors import Refusal
from layerdiff.forges.addresses import split_address
from layerdiff.portal.loopback import is_private_channel
from layerdiff.processes import usable_cores
from layerdiff.service.client import Endpoint
from layerdiff.service.settings import ServiceSettings, read_service_settings
from layerdiff.store.keys import MIN_SECRET_LENGTH
from layerdiff.variables import read_variables

PREFIX = "LAYERDIFF_"

# The upper bound keeps seconds within what dates and timers can hold.
Positive = Annotated[int, msgspec.Meta(gt=0, le=10**9)]
_Seconds = Annotated[int, msgspec.Meta(ge=0, le=3600)]


def _usual_pool_size() -> int:
    """Two let a diagram load beside a long review. More cost memory, for their parsed source."""
    return max(2, min(4, usable_cores()))


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    data: Path
    """Holds the embedded store, the secret key, the mirrors and the sample."""
    database_url: str | None = None
    secret_key: Annotated[str, msgspec.Meta(min_length=MIN_SECRET_LENGTH)] | None = None
    team: bool = False
    """Whether people must sign in."""
    public_url: str | None = None
    """The origin at which people reach the portal, for the links that it hands out."""
    poll_seconds: Positive = 60
    """Between two looks at a forge."""
    history_commits: Positive = 500
    """How far back the history of a newly followed model is read."""
    takeover_seconds: Positive = 30
    """How long a worker may be silent before others take its jobs."""
    requests_per_minute: Positive = 1200
    """For each account, guest or address."""
    project_captures_mb: Positive = 2048
    """How much the capture files of one project may take, before compression."""
    pool_size: Annotated[int, msgspec.Meta(gt=0, le=256)] = msgspec.field(
        default_factory=_usual_pool_size
    )
    """The processes that read models for a server, and as many again for a worker."""
    queue_length: Annotated[int, msgspec.Meta(ge=0)] = 64
    """How many questions may wait for one of a server's processes."""
    deadline_seconds: Positive = 120
    """For one piece of work in a pool."""
    answer_cache_mb: Positive = 128
    snapshot_cache_mb: Positive = 640
    """Room for the largest snapshot."""
    drain_seconds: _Seconds = 0
    """After SIGTERM, how long a server goes on as before, but tells that it is not ready."""
    grace_seconds: _Seconds = 20
    """How long it then waits for running requests."""
    metrics_token: Annotated[str, msgspec.Meta(min_length=16)] | None = None
    """Reads `/metrics`, and nothing else."""
    session_days: Annotated[int, msgspec.Meta(gt=0, le=365)] = 30
    """From a sign-in to the next."""
    capture_url: str | None = None
    """Of a capture service. Without it, the portal starts its own."""
    service: ServiceSettings = msgspec.field(default_factory=ServiceSettings)
    """Of its own."""
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = None
    oidc_name: str = "single sign-on"
    """Follows "Continue with" on the sign-in page."""
    oidc_join: str = ""
    """The e-mail domains that need no invitation, with commas between. `*` is every domain."""

    def __repr__(self) -> str:
        """Several fields are secrets."""
        return "Settings(...)"

    @property
    def embedded_store(self) -> Path:
        return self.data / "layerdiff.db"

    @property
    def key_file(self) -> Path:
        return self.data / "secret.key"

    def require_store(self) -> None:
        """For a command that must not make a new one in a misspelt folder."""
        if self.database_url is None and not self.embedded_store.exists():
            raise Refusal(f"{self.data} holds no store; name the portal's with --data")

    @property
    def store_address(self) -> str:
        return self.database_url or f"sqlite:///{quote(str(self.embedded_store))}"

    @property
    def joining_domains(self) -> set[str]:
        return set(self.oidc_join.lower().replace(",", " ").split())


def read_settings(**flags: object) -> Settings:
    """A flag that is None was not given."""
    values: dict[str, object] = {"data": platformdirs.user_data_path("layerdiff", appauthor=False)}
    values |= read_variables(Settings, PREFIX, flags | {"service": read_service_settings()})
    values["data"] = Path(str(values["data"])).absolute()
    if "public_url" in values:
        values["public_url"] = _origin(str(values["public_url"]))
    if "capture_url" in values:
        Endpoint(str(values["capture_url"])).check()
    settings = Settings(**values)  # type: ignore[arg-type]
    if any(name.startswith("oidc_") for name in values):
        _check_single_sign_on(settings)
    return settings


def _check_single_sign_on(settings: Settings) -> None:
    issuer = settings.oidc_issuer
    if not (issuer and settings.oidc_client_id):
        raise Refusal("single sign-on needs LAYERDIFF_OIDC_ISSUER and LAYERDIFF_OIDC_CLIENT_ID")
    if not is_private_channel(issuer) or re.search(r"[?#@\s]|/\.well-known/", issuer):
        raise Refusal("LAYERDIFF_OIDC_ISSUER must be an https URL with no /.well-known/ or query")
    for domain in settings.joining_domains:
        if not re.fullmatch(r"\*|[a-z0-9-]+(\.[a-z0-9-]+)*", domain):
            raise Refusal(f"LAYERDIFF_OIDC_JOIN holds {domain!r}, and takes domains or *")


def _origin(address: str) -> str:
    fault = "LAYERDIFF_PUBLIC_URL or --public-url is not valid"
    try:
        origin, path = split_address(address)
    except Refusal as error:
        raise Refusal(f"{fault}: {error}") from None
    if path:
        raise Refusal(f"{fault}: it must have no path, as the portal needs a host of its own")
    return origin
