"""The options that the commands about a portal share."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

DEFAULT_PORT = 8765
SERVICE_PORT = 8766

Port = Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))]
Data = Annotated[
    Path | None,
    Parameter(
        metavar="DIR",
        help="Holds the store, its key and the mirrors. Your user's data folder if omitted.",
    ),
]
Database = Annotated[
    str | None,
    Parameter(metavar="URL", help="A PostgreSQL database, in place of DIR/layerdiff.db."),
]
PublicUrl = Annotated[
    str | None,
    Parameter(metavar="URL", help="Where people reach the portal, for the links that it makes."),
]
