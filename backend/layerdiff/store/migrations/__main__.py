"""Drafts the migration that the tables need: `./just migration "Add a column"`."""

import sys

from alembic import command
from alembic.script import ScriptDirectory

from layerdiff.store.database import Store
from layerdiff.store.migrations import configure

with Store("sqlite://").engine.begin() as connection:
    config = configure(connection)
    number = int(ScriptDirectory.from_config(config).get_current_head() or 0) + 1
    command.revision(config, sys.argv[1], autogenerate=True, rev_id=f"{number:04}")
