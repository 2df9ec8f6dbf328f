"""The arguments that fields of several topics take."""

from typing import Annotated

import strawberry

from layerdiff.portal.overlays import Overlays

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

CALL_DESCRIPTION = (
    "The call that builds it for its weights, without the file, such as `GPT(Config(depth=2))`."
)
Call = Annotated[
    str | None, strawberry.argument(description=f"{CALL_DESCRIPTION} Null lets Layerdiff choose.")
]
SourcePath = Annotated[str, strawberry.argument(description="Relative to the project.")]


@strawberry.input(description="An unsaved buffer. It is never written.")
class Overlay:
    path: str = strawberry.field(description="Relative to the project. The file may be new.")
    text: str = strawberry.field(description="The whole file, whatever encoding it declares.")


Buffers = Annotated[
    list[Overlay] | None,
    strawberry.argument(description="Texts to read in place of the files of `head` or `rev`."),
]


def buffer_texts(overlays: list[Overlay] | None) -> Overlays:
    return [(overlay.path, overlay.text) for overlay in overlays or ()]
