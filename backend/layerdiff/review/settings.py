"""The calls that a repository asks to have reviewed: `[tool.layerdiff] targets`."""

import tomllib

import msgspec

from layerdiff.errors import UnknownTarget, UnreadableFile
from layerdiff.graph.records import Note
from layerdiff.projection.targets import Target
from layerdiff.review.alignment import unique_pairs
from layerdiff.snapshots.snapshot import Snapshot

SETTINGS_FILE = "pyproject.toml"
SETTING = "[tool.layerdiff] targets"
_MOST_TARGETS = 200
_LONGEST_TARGET = 2_000
_QUOTED_LENGTH = 80


class Settings(msgspec.Struct):
    targets: dict[str, Target] = msgspec.field(default_factory=dict)
    """By their normal spelling."""
    notes: list[Note] = msgspec.field(default_factory=list)
    line: int = 1

    def note(self, message: str) -> Note:
        return Note(SETTINGS_FILE, self.line, f"{SETTING} {message}")


def read_settings(snapshot: Snapshot) -> Settings:
    """Whatever is malformed is left out, with a note."""
    settings = Settings()
    try:
        content = snapshot.read(SETTINGS_FILE) if SETTINGS_FILE in snapshot.files else b""
    except UnreadableFile as error:
        settings.notes.append(settings.note(f"cannot be read: {error.reason}"))
        return settings
    if b"layerdiff" not in content:
        return settings
    position = content.find(b"tool.layerdiff")
    settings.line = content.count(b"\n", 0, max(position, 0)) + 1
    try:
        tools = tomllib.loads(content.decode("utf-8-sig")).get("tool")
    except (ValueError, RecursionError):
        settings.notes.append(settings.note("cannot be read, as the file is not valid TOML"))
        return settings
    table = tools.get("layerdiff", {}) if isinstance(tools, dict) else {}
    for key in table.keys() - {"targets"} if isinstance(table, dict) else ():
        settings.notes.append(
            settings.note(f"is the only setting; {key[:_QUOTED_LENGTH]} is not one")
        )
    entries = table.get("targets", []) if isinstance(table, dict) else None
    if not isinstance(entries, list):
        settings.notes.append(settings.note("is ignored, as it is not a list"))
        return settings
    if len(entries) > _MOST_TARGETS:
        settings.notes.append(settings.note(f"is cut to its first {_MOST_TARGETS} entries"))
    for entry in entries[:_MOST_TARGETS]:
        if target := _configured(entry):
            settings.targets[str(target)] = target
        else:
            quoted = repr(entry)[:_QUOTED_LENGTH]
            settings.notes.append(settings.note(f"has {quoted}, which is not FILE.py:call(...)"))
    return settings


def replaced_entries(old: Settings, new: Settings) -> dict[str, Target]:
    """From an entry that went to the one that came, if they alone call something of that name."""
    gone, fresh = (
        [target for text, target in side.targets.items() if text not in other.targets]
        for side, other in ((old, new), (new, old))
    )
    pairs = unique_pairs(gone, fresh, lambda target: target.name)
    return {str(before): after for before, after in pairs.items()}


def _configured(entry: object) -> Target | None:
    if not isinstance(entry, str) or len(entry) > _LONGEST_TARGET:
        return None
    try:
        target = Target.parse(entry)
    except UnknownTarget:
        return None
    return target if target.is_configured else None
