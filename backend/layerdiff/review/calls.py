"""The calls that may build a model class, found by reading and not yet tried."""

import re
from collections.abc import Iterator

import msgspec

from layerdiff.errors import UnknownTarget
from layerdiff.graph.weights import CallOrigin
from layerdiff.projection.targets import Target
from layerdiff.review.configs import Constructor
from layerdiff.review.sides import Revision
from layerdiff.source.files import Definition

_NAMES_A_FILE = re.compile(r"""[^("']*\.py:""")


class Call(msgspec.Struct, frozen=True):
    target: Target
    origin: CallOrigin

    @property
    def is_guess(self) -> bool:
        return self.origin not in (CallOrigin.GIVEN, CallOrigin.SETTINGS)


def typed_call(model: Target, text: str) -> Call:
    """What the user typed: a call in the model's file, or a whole target."""
    try:
        target = Target.parse(text if _NAMES_A_FILE.match(text) else f"{model.path}:{text}")
        if target.is_configured:
            return Call(target, CallOrigin.GIVEN)
    except UnknownTarget:
        pass
    raise UnknownTarget(f"{text!r} is not a call: write it as {model.name}(arguments)")


def listed_calls(revision: Revision, model: Definition) -> Iterator[Call]:
    """The targets of the settings that refer to a model, and so may build it."""
    for target in revision.settings.targets.values():
        if model.key in revision.dependencies.reach(revision.named_by(target)).definitions:
            yield Call(target, CallOrigin.SETTINGS)


def guessed_calls(revision: Revision, target: Target) -> Iterator[Call]:
    """All-default arguments, then a config class with its defaults, then factories."""

    def call(text: str, origin: CallOrigin, path: str = target.path) -> Call:
        return Call(Target.parse(f"{path}:{text}"), origin)

    model = target.definition(revision.source)
    constructor = Constructor(revision.source, model)
    if not constructor.required:
        yield call(f"{target.name}()", CallOrigin.DEFAULTS)
    for arguments in constructor.config_arguments():
        yield call(f"{model.name}({arguments})", CallOrigin.CONFIG, model.file.path)
    for factory in revision.factories.building(model):
        yield call(f"{factory.name}()", CallOrigin.FACTORY, model.file.path)
