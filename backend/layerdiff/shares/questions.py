"""The names under which a link's answers are stored. Old links depend on their spelling."""

import hashlib

import msgspec


def _name(kind: str, *details: str | None) -> str:
    # A call or a path may be longer than an index allows.
    return f"{kind} {hashlib.sha256(msgspec.json.encode(details)).hexdigest()}"


def review() -> str:
    return _name("review")


def model_diff(target: str, call: str | None) -> str:
    return _name("diff", target, call)


def graph(target: str, inputs: str | None) -> str:
    return _name("graph", target, inputs)


def source(revision: str, path: str) -> str:
    return _name("source", revision, path)
