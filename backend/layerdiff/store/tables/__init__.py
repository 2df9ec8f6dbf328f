"""The tables, a module for each topic. A change to one needs a migration: `./just migration`."""

import importlib
import pkgutil

from sqlalchemy import MetaData

from layerdiff.store.columns import Row


def all_tables() -> MetaData:
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        importlib.import_module(module.name)
    return Row.metadata
