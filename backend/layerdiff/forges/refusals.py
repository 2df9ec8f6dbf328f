"""What can go wrong with a forge."""

from layerdiff.errors import Refusal


class ForgeUnreachable(Refusal):
    code = "FORGE_UNREACHABLE"
