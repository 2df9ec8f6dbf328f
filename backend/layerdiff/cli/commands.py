"""The commands. Each imports what it needs when it runs: start-up is most of a small review."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from layerdiff.cli.printing import ProgressLine, print_document, print_json
from layerdiff.cli.sides import Sides, from_root, is_url, local_folder
from layerdiff.errors import Refusal
from layerdiff.processes import usable_cores
from layerdiff.source.runtime import prepare_for_one_job

app = App(
    name="layerdiff",
    help="Read and review PyTorch models as graphs, from source, without running them.",
    default_parameter=Parameter(negative=()),
)

_MOST_PROCESSES = 4
"""A review builds about ten large factories unasked, and each process takes its own memory."""

Format = Annotated[Literal["text", "json"], Parameter(help="Text for people, or JSON.")]
Folder = Annotated[str, Parameter(help="A repository, or any folder of source files.")]
Revision = Annotated[
    str | None, Parameter(metavar="REV", help="Read this revision instead of the files on disk.")
]


@app.command(sort_key=0)
def review(
    repo: str = ".",
    /,
    *,
    sides: Sides | None = None,
    model: Annotated[list[str] | None, Parameter(metavar="TARGET")] = None,
    format: Literal["text", "json", "markdown"] = "text",
    fail_on: Literal["change", "checkpoint"] | None = None,
    open: bool = False,
    capture: Annotated[Path | None, Parameter(metavar="FILE")] = None,
) -> int:
    """Show how an edit changes the models. By default, HEAD against the working files.

    Parameters
    ----------
    repo
        A git repository or any folder inside one, or the URL of a pull or merge request. A token
        for it is read from GH_TOKEN or GITLAB_TOKEN.
    model
        Compare only this model, such as model.py:GPT, or this call, such as
        'model.py:GPT(Config(depth=2))'. May be repeated.
    format
        Text for people, JSON, or Markdown for a pull-request comment.
    fail_on
        Exit with 1 if a model changed, or if an old checkpoint would not load as it was saved.
        Also if that cannot be ruled out.
    open
        Show the review in your browser instead, and serve it until Ctrl-C.
    capture
        Also say where each change lies on this capture of one side.
    """
    if capture and (open or format != "text"):
        raise Refusal(f"--capture and {'--open' if open else '--format'} cannot be used together")
    if open and (fail_on or format != "text"):
        raise Refusal(
            f"--open and {'--fail-on' if fail_on else '--format'} cannot be used together"
        )
    if not open:
        prepare_for_one_job()

    from layerdiff.snapshots.repository import Repository

    pull, sides = None, sides or Sides()
    if is_url(repo):
        if sides != Sides():
            raise Refusal("a pull request has its own two sides: give no revisions with a URL")
        from layerdiff.cli.pulls import fetch_pull

        pull = fetch_pull(repo)
    repository = Repository(pull.root if pull else Path(repo))
    revisions: tuple[str, str] = pull.pin if pull else sides.revisions(repository)
    base, head = map(repository.snapshot, revisions)
    targets = [from_root(target, repository.subfolder, (base, head)) for target in model or ()]
    if open:
        from layerdiff.cli.browser import open_review

        # The revisions go by name, so that Refresh follows them.
        open_review(pull or Path(repo), *revisions, targets[0] if targets else None)
        return 0

    from layerdiff.cli.verdict import fires
    from layerdiff.export.mermaid import Pictures
    from layerdiff.review import review as review_models

    pictures, placements = Pictures(), None
    drawn = pictures.offer if format == "markdown" else None
    if capture:
        from layerdiff.cli.placement_text import Placements

        placements = Placements(capture, base, head)
        drawn = placements.offer
    with ProgressLine() as line:
        result = review_models(
            base,
            head,
            targets,
            progress=line.comparing,
            indexing=line.indexing,
            drawn=drawn,
            processes=min(usable_cores(), _MOST_PROCESSES),
        )
    if format == "json":
        print_json(result)
    elif format == "markdown":
        from layerdiff.export.markdown import review_markdown

        print_document(review_markdown(result, pictures.by_target))
    else:
        from layerdiff.cli.review_text import review_lines
        from layerdiff.cli.text import show

        show([*review_lines(result), *(placements.lines() if placements else ())])
    return int(fires(fail_on, result))


@app.command(sort_key=1)
def graph(
    folder: Folder = ".",
    /,
    *,
    model: Annotated[str, Parameter(metavar="TARGET")],
    rev: Revision = None,
    format: Literal["text", "json", "python"] = "text",
    keys: bool = False,
    inputs: Annotated[str | None, Parameter(metavar="ARGUMENTS")] = None,
) -> None:
    """Draw one model.

    Parameters
    ----------
    model
        The model as written, such as model.py:GPT, or a call that builds it, such as
        'model.py:GPT(Config())', which also gives its weights.
    format
        Text for people, JSON, or a Python module that needs only torch.
    keys
        List the state_dict keys of a call, with their shapes.
    inputs
        Infer shapes for these arguments of forward, such as 1x3x224x224. Needs torch.
    """
    if format == "python" and (keys or inputs is not None):
        flag = "--keys" if keys else "--inputs"
        raise Refusal(f"{flag} and --format python cannot be used together")
    prepare_for_one_job()

    from layerdiff.snapshots.sources import read_sources

    snapshot = read_sources(local_folder(folder), rev, on_demand=inputs is None)
    if format == "python":
        from layerdiff.export.python import export_python

        print_document(export_python(snapshot, model))
        return
    if inputs is None:
        from layerdiff.projection import project

        result = project(snapshot, model)
    else:
        from layerdiff.capture.shapes import infer_shapes

        result = infer_shapes(snapshot, model, inputs)
    if keys and result.weights is None:
        raise Refusal(f"--keys needs a call, such as --model '{model}(...)'")
    if format == "json":
        print_json(result)
    else:
        from layerdiff.cli.graph_text import graph_lines
        from layerdiff.cli.text import show
        from layerdiff.review import draw

        show(graph_lines(result, draw(result), keys))


@app.command(sort_key=2)
def models(folder: Folder = ".", /, *, rev: Revision = None, format: Format = "text") -> None:
    """List the models that can be drawn."""
    from layerdiff.snapshots.sources import read_sources
    from layerdiff.source.discovery import list_models

    snapshot = read_sources(local_folder(folder), rev)
    with ProgressLine() as line:
        result = list_models(snapshot, indexing=line.indexing)
    if format == "json":
        print_json(result)
    else:
        from layerdiff.cli.graph_text import model_lines
        from layerdiff.cli.text import show

        show(model_lines(result))


@cache
def add_other_commands() -> None:
    """Those above do without them. The library's lazy commands would lose their help."""
    from layerdiff.cli.backups import backup, restore
    from layerdiff.cli.capturing import capture, push
    from layerdiff.cli.comparing import compare
    from layerdiff.cli.hosting import capture_service, serve, worker
    from layerdiff.cli.recovery import reset_password

    others: list[Callable[..., object]] = [capture, compare, push]
    others += [serve, worker, capture_service, reset_password, backup, restore]
    for place, command in enumerate(others, start=3):
        app.command(command, sort_key=place)
