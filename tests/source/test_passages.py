"""The text of a function shows which of its file's tables it may write, and errs towards yes."""

import pytest

from layerdiff.source.passages import passages_of


@pytest.mark.parametrize(
    ("body", "may_write"),
    [
        ("return make(\n        config=TABLE[name],\n    )", False),
        ("return make(config=TABLE[name] if name else TABLE[other])", False),
        ("TABLE[name] = 1", True),
        ("first = TABLE[name], second = 1, 2", True),
        ("(first, TABLE[name]) = 1, 2", True),
        ("make(config=TABLE[name].pop())", True),
        ("del TABLE[name]", True),
    ],
)
def test_reading_an_item_is_no_write(body, may_write):
    _, function = passages_of(f"TABLE = {{}}\ndef use(name):\n    {body}\n".encode())
    assert (b"TABLE" in function.binds) == may_write
