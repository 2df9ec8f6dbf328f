"""A GitHub Enterprise or a GitLab on loopback: real git smart HTTP, and the documented replies."""

from tests.support.forge.forge import READ_TOKEN, TOKEN, Forge

__all__ = ["READ_TOKEN", "TOKEN", "Forge"]
