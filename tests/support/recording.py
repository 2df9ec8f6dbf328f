"""The requests that the tests of the capture service share."""

from pathlib import Path

ENABLE = """mutation ($project: String! = "nets") {
  enableCaptures(project: $project) { runsCaptures } }"""
RECORD = """mutation (
  $project: String! = "nets", $model: String! = "model.py:Net()", $inputs: String! = "2x4",
  $rev: String! = "HEAD", $device: String! = "cpu", $train: Boolean! = false
) { recordCapture(project: $project, model: $model, inputs: $inputs, rev: $rev, device: $device,
                  train: $train) { id } }"""
CAPTURES = '{ captures(project: "nets") { id commit author failed } }'


def processes_with(word: str) -> list[Path]:
    """Those that have it in their command line, as folders of /proc."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            found += [folder] * (word.encode() in (folder / "cmdline").read_bytes())
        except OSError:
            continue
    return found
