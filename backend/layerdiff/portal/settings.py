"""How a portal is set up. A flag wins over its variable: `LAYERDIFF_` and the field's name."""

import os
from pathlib import Path
from typing import Annotated

import msgspec
import platformdirs

from layerdiff.errors import Refusal
from layerdiff.forges.addresses import split_address

Positive = Annotated[int, msgspec.Meta(gt=0)]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    data: Path
    """Holds the embedded store, the secret key, the mirrors and the sample."""
    database_url: str | None = None
    secret_key: str | None = None
    team: bool = False
    """Whether people must sign in."""
    public_url: str | None = None
    """The origin at which people reach the portal, for the links that it hands out."""
    poll_seconds: Positive = 60
    """Between two looks at a forge."""
    takeover_seconds: Positive = 30
    """How long a worker may be silent before others take its jobs."""
    requests_per_minute: Positive = 1200
    """For each account, guest or address."""

    def __repr__(self) -> str:
        """Several fields are secrets."""
        return "Settings(...)"

    @property
    def store_address(self) -> str:
        return self.database_url or f"sqlite:///{self.data / 'layerdiff.db'}"


def read_settings(**flags: object) -> Settings:
    """A flag that is None was not given."""
    values: dict[str, object] = {"data": platformdirs.user_data_path("layerdiff", appauthor=False)}
    for field in msgspec.structs.fields(Settings):
        variable = f"LAYERDIFF_{field.name.upper()}"
        if (flag := flags.get(field.name)) is not None:
            values[field.name] = flag
        elif text := os.environ.get(variable):
            try:
                values[field.name] = msgspec.convert(
                    text, field.type, strict=False, dec_hook=lambda kind, value: kind(value)
                )
            except msgspec.ValidationError as error:
                raise Refusal(f"{variable} is not valid: {error}") from None
    values["data"] = Path(str(values["data"])).absolute()
    if "public_url" in values:
        values["public_url"] = _origin(str(values["public_url"]))
    return Settings(**values)  # type: ignore[arg-type]


def _origin(address: str) -> str:
    try:
        origin, path = split_address(address)
    except Refusal as error:
        raise Refusal(f"the public URL is not valid: {error}") from None
    if path:
        raise Refusal("the public URL must have no path: the portal needs a host of its own")
    return origin
