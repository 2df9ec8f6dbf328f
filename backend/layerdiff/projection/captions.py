"""The line of arguments on a card. It leaves out and shortens, so nothing may compare it."""

import ast
import re

from layerdiff.catalog.stems import stem
from layerdiff.catalog.summaries import LENGTH, QUOTED, SELF_EXPLAINING, cut, listed, rounded
from layerdiff.catalog.titles import SIGNS
from layerdiff.graph.nodes import Kind
from layerdiff.projection.adapters.adapter import words
from layerdiff.projection.symbols import TENSOR, named
from layerdiff.projection.trace import Argument, Block, Declaration

_MEANING_LENGTH = 24
_INTERNAL = ("callee", "output")
_OWN_STATE = words("config weight bias running_mean running_var")
_COMPOUND = ast.BinOp | ast.BoolOp | ast.Compare | ast.IfExp
_OWNER = re.compile(rf"({QUOTED})|(?<![\w.])(?:(?:self|config|cfg)\.)+(?=\w)")


def is_shown(name: str, argument: Argument) -> bool:
    """Connections are edges, unless they are part of an index such as `[:, chosen]`."""
    is_index = name == "index" and argument.value.key != TENSOR
    return name not in _INTERNAL and (is_index or not argument.is_connection)


def summarize(arguments: dict[str, Argument]) -> str:
    """The arguments that differ from their defaults, as they are written."""
    given = _given(arguments).items()
    return cut(listed({name: item.text for name, item in given if not _places(name, item.text)}))


def caption(block: Block, declaration: Declaration | None, arguments: dict[str, Argument]) -> str:
    if declaration and declaration.shape is not None:
        arguments = arguments | {"data": Argument(named(str(list(declaration.shape))))}
    texts = {
        name: text
        for name, item in _given(arguments).items()
        if not _says_nothing(block, name, text := _meaning(item) if declaration else item.text)
    }
    if block.kind is Kind.MODULE:
        # Readers know torch's defaults, but not the sizes that a repository's class defaults to.
        usual = {name: item.text for name, item in arguments.items() if item.is_default}
        texts |= {
            name: text for name, text in usual.items() if text.isdigit() and text not in ("0", "1")
        }
    parts = [*_as_operator(block, arguments, texts), *listed(texts)]
    parts = list(map(rounded, parts))
    if len(", ".join(parts)) > LENGTH:
        parts = [_OWNER.sub(r"\1", part) for part in parts]
    return cut(parts)


def _given(arguments: dict[str, Argument]) -> dict[str, Argument]:
    return {
        name: item
        for name, item in arguments.items()
        if not item.is_default and is_shown(name, item)
    }


def _meaning(argument: Argument) -> str:
    """What a helper's parameter stands for, where that is short."""
    text = argument.value.text
    is_clear = len(text) <= _MEANING_LENGTH and not argument.value.reads and "(" not in text
    return text if is_clear else argument.text


def _places(name: str, text: str) -> bool:
    return name in ("device", "dtype") and not text.startswith("torch.")


def _says_nothing(block: Block, name: str, text: str) -> bool:
    if block.kind is Kind.MODULE and text in (name, f"self.{name}"):
        return True  # It is only handed on. The cards inside show what becomes of it.
    if block.kind is not Kind.OPERATION:
        return _places(name, text)
    if name == "index" or stem(block.type) == "to":
        return False
    is_own = text == "self" or (name in _OWN_STATE and text.partition(" if ")[0] == f"self.{name}")
    is_unset = text == "None" and name not in SELF_EXPLAINING and not name.isdigit()
    return is_own or is_unset or _places(name, text)


def _as_operator(block: Block, arguments: dict[str, Argument], texts: dict[str, str]) -> list[str]:
    """`* 0.5` or `1 -`, with the tensor left out. That operand is taken out of `texts`."""
    sign = SIGNS.get(stem(block.type)) if block.kind is Kind.OPERATION else None
    operands = [name for name in ("input", "other", "exponent") if name in block.arguments]
    names = [name for name in operands if name in texts]
    if not (sign and block.type.startswith("torch.") and (len(operands), len(names)) == (2, 1)):
        return []
    operand, text = arguments[names[0]], texts.pop(names[0])
    is_compound = (
        isinstance(operand.source, _COMPOUND) if operand.source else not operand.value.atomic
    )
    text = f"({text})" if is_compound else text
    return [f"{text} {sign}" if names == ["input"] else f"{sign} {text}"]
