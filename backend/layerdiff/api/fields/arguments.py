"""The arguments that fields of several topics take."""

from typing import Annotated

import strawberry

_REVISION = (
    "Anything that git reads as a commit, or `WORKTREE`, `INDEX`, `EMPTY`, `MERGE_BASE:branch` "
    "or `MERGE_BASE:branch..other`. "
    "With `@DIGEST` after it, the files that an earlier answer with that digest was about."
)

ProjectName = Annotated[str, strawberry.argument(description="The name of a project.")]
Target = Annotated[str, strawberry.argument(description="A target, such as `model.py:GPT`.")]
Revision = Annotated[str, strawberry.argument(description=_REVISION)]
Base = Annotated[str, strawberry.argument(description=f"The old side. {_REVISION}")]
Head = Annotated[str, strawberry.argument(description=f"The new side. {_REVISION}")]
OptionalRevision = Annotated[
    str | None,
    strawberry.argument(description=f"{_REVISION} Null means the project's `defaultRevision`."),
]
