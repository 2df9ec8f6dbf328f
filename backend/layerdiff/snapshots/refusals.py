"""What can be wrong with a repository that does exist."""

from layerdiff.errors import Refusal


class UnsupportedRepository(Refusal):
    """A format that libgit2 cannot read."""

    code = "UNSUPPORTED_REPOSITORY"


class MissingHistory(Refusal):
    """A shallow or partial clone lacks a commit, a tree or a file."""

    code = "MISSING_HISTORY"


class NoWorkingTree(Refusal):
    code = "NO_WORKING_TREE"


class UnmergedIndex(Refusal):
    code = "UNMERGED_INDEX"


class LimitExceeded(Refusal):
    code = "LIMIT_EXCEEDED"
