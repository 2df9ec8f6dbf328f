"""The `layerdiff` command.

Ctrl-C is handled only once `main` runs, so all but the standard library is imported after that.
"""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

REFUSED = 2
# Not Python's 1, which a script would take for `--fail-on`.
FAULT = 70
# What a shell reports for SIGINT and SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141
# Imports make no garbage, and at Python's own rate a sixth of their time goes to looking for it.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def main() -> NoReturn:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:
        # Python flushes again as it exits, and would report the same error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = PIPE_CLOSED
    except Exception as error:
        status = INTERRUPTED if _was_interrupted(error) else _report(error)
    # Python would free every syntax tree and value on its way out, in a tenth of the whole run.
    gc.freeze()
    sys.exit(status)


def _was_interrupted(error: BaseException | None) -> bool:
    """Ctrl-C while a class is made, or an extension loads, comes wrapped in another error."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__
    return error is not None


def _report(fault: Exception) -> int:
    sys.excepthook(type(fault), fault, fault.__traceback__)
    # Not `complain`, as the fault may be that its module cannot be imported.
    print("layerdiff: this is a bug in Layerdiff, not a fault in your input", file=sys.stderr)
    return FAULT


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    from cyclopts import CycloptsError

    from layerdiff.cli.commands import add_other_commands, app
    from layerdiff.cli.printing import complain
    from layerdiff.errors import Refusal

    if not arguments or arguments[0] not in ("review", "graph", "models"):
        add_other_commands()
    try:
        status: int | None = app(
            arguments, exit_on_error=False, print_error=False, result_action="return_value"
        )
    except (CycloptsError, Refusal) as error:
        complain(str(error))
        return REFUSED
    return status or 0
