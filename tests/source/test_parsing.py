import ast
import subprocess
import sys
import warnings

import pytest

from layerdiff.errors import UnreadableFile
from layerdiff.source.newer_syntax import rewrite
from layerdiff.source.parsing import decode_source, parse_source


def refusal(content: bytes) -> UnreadableFile:
    with pytest.raises(UnreadableFile) as raised:
        parse_source("model.py", content)
    assert raised.value.file == "model.py"
    assert "\n" not in str(raised.value)
    return raised.value


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (b"\xef\xbb\xbfx = 1\n", "x = 1\n"),
        (b"# coding: latin-1\nx = '\xe9'\n", "# coding: latin-1\nx = 'é'\n"),
        (b"x = 1\r\ny = 2\rz = 3\n", "x = 1\ny = 2\nz = 3\n"),
        (b"", ""),
    ],
)
def test_bytes_are_decoded_as_python_does(content: bytes, text: str) -> None:
    assert decode_source("model.py", content) == text
    assert parse_source("model.py", content)[1] == text.split("\n")


@pytest.mark.parametrize(
    ("content", "reason", "line"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0", "binary", 1),
        (b"\xff\xfe\xfd", "UTF-8", 1),
        (b"x = 1\ny = 2\nz = '\xe9'\n", "not valid utf-8", 3),
        (b"# coding: klingon\n", "encoding", 1),
        (b"# coding: hex\n", "encoding", 1),
        (b"# coding: unicode_escape\nx = '\\ud800'\n", "Unicode", 1),
    ],
)
def test_what_is_not_text_is_refused(content: bytes, reason: str, line: int) -> None:
    error = refusal(content)
    assert reason in error.reason
    assert error.line == line


def test_columns_are_bytes_and_only_newlines_split_lines() -> None:
    tree, lines = parse_source("model.py", "\x0c# \u2028\nx = 'é'; y = 2\n".encode())
    last = tree.body[-1]
    assert lines[last.lineno - 1].encode()[last.col_offset :] == b"y = 2"


def test_warnings_about_the_file_stay_quiet() -> None:
    with warnings.catch_warnings(record=True, action="always") as caught:
        parse_source("model.py", b"pattern = '\\d'\n")
    assert caught == []


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("x = 1\ny = = 2\nz = 3\n", 2),
        ("x = (1,\ny\n\n", 1),
        ("def f():\nreturn 1\n", 2),
        ("x = 1\nprint 'old'\n", 2),
        ("type Width = int\nclass Net[T]:\n    x = = 1\n", 3),
        ('label = f"{names["a"]}"\n\nx = 2 +\n\ny = 1\n', 3),
        ("type Width = int\nf(a=1, 2)\n", 2),
    ],
)
def test_a_broken_file_reports_its_real_error(source: str, line: int) -> None:
    error = refusal(source.encode())
    assert error.reason.startswith("not valid Python: ")
    assert error.line == line


DEEP = {
    "brackets": "(" * 50_000 + ")" * 50_000,
    "signs": "-" * 50_000 + "1",
    "sum": "1" + " + 1" * 50_000,
}


@pytest.mark.parametrize("kind", DEEP)
def test_deep_nesting_is_refused(kind: str) -> None:
    assert "too deeply" in refusal(f"x = {DEEP[kind]}\n".encode()).reason


def test_deep_nesting_behind_newer_syntax_cannot_crash_the_caller() -> None:
    assert refusal(f"type Width = int\nx = {DEEP['signs']}\n".encode()).reason


def test_newer_syntax_keeps_its_lines_and_columns() -> None:
    source = 'type W = int\nclass Net[Té](Base):\n    x = f"{a["b"]}" + tail\n'
    tree, lines = parse_source("model.py", source.encode())
    assert lines == source.split("\n")
    found = {
        lines[node.lineno - 1].encode()[node.col_offset : node.end_col_offset]
        for node in ast.walk(tree)
        if isinstance(node, ast.Name)
    }
    assert {b"int", b"Base", b"tail"} <= found


@pytest.mark.parametrize(
    ("newer", "older"),
    [
        ("def f[T: int = int, *Ts, **P](x): pass", "def f(x): pass"),
        ("async def f[\n  T,  # why\n](x): pass", "async def f(x): pass"),
        ("class A[T]: pass", "class A: pass"),
        ("if x:\n    type A[\n  T] = list[T]; y = 1", "if x:\n    A = list[T]; y = 1"),
        ("try: pass\nexcept A, B: pass", "try: pass\nexcept (A, B): pass"),
        ("try: pass\nexcept* A, B: pass", "try: pass\nexcept* (A, B): pass"),
        ('x = "a" f"{b["c"]:>{d["e"]}}"', "x = \"a\" f\"{b['c']:>{d['e']}}\""),
    ],
)
def test_newer_syntax_means_its_older_form(newer: str, older: str) -> None:
    rewritten = rewrite(f"{newer}\n")
    assert ast.dump(ast.parse(rewritten)) == ast.dump(ast.parse(older))
    assert rewritten.count("\n") == newer.count("\n") + 1


@pytest.mark.parametrize(
    ("string", "value"),
    [
        ('f"{"\\n".join(rows)}"', "a\nb"),
        ('f"{{{"\\t"!r:>{width}}}}\\N{EM DASH}"', "{  '\\t'}\N{EM DASH}"),
        ('f"{width # why\n + 1}"', "7"),
        ('f"{\nwidth\n}"', "6"),
        ('f"{f"{f"{width}"}"}"', "6"),
        ('f"{len("ab") = }"', 'len("ab") = 2'),
        ('rf"\\d{"it\'s"}"', "\\dit's"),
        ('("{x}"\n  f"{"\\n"}"  # why\n  \'z\'\n)', "{x}\nz"),
        ('f"""a\n"{"""b\n"""}" """', 'a\n"b\n" '),
    ],
)
def test_a_newer_f_string_keeps_its_value(string: str, value: str) -> None:
    tree = ast.parse(rewrite(f"if True:\n    text = {string}\nlast = 1\n"))
    names: dict[str, object] = {"rows": ["a", "b"], "width": 6}
    exec(compile(tree, "model.py", "exec"), names)
    assert names["text"] == value
    assert tree.body[-1].lineno == 3 + string.count("\n")


def test_every_edit_of_a_template_string_changes_the_tree() -> None:
    strings = ['t"a{b}"', 'f"a{b}"', 't"c{b}"', 't"a{c}"', 't"a{b!r}"', 't"a{b:>3}"', 't"a{b=}"']
    assert len({ast.dump(ast.parse(rewrite(string))) for string in strings}) == len(strings)


def test_libcst_is_never_loaded_into_the_caller() -> None:
    program = (
        "import sys; from layerdiff.source.parsing import parse_source;"
        "parse_source('model.py', b'type Width = int'); print('libcst' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
