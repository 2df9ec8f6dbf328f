import { describe, expect, test } from "vitest";
import { quote } from "../../src/code/quote";
import { tokenize } from "../../src/code/syntax";
import { columnOfOffset, offsetOfColumn, unify } from "../../src/code/unified";

const rowsOf = (before: string | null, after: string | null) =>
  unify(before, after).rows.map((row) => [row.before, row.after, row.text]);

describe("unify", () => {
  test("numbers each row on the sides that have it", () => {
    expect(rowsOf("a\nb\nc\n", "a\nB\nB2\nc\n")).toEqual([
      [1, 1, "a"],
      [2, null, "b"],
      [null, 2, "B"],
      [null, 3, "B2"],
      [3, 4, "c"],
    ]);
  });

  test("shows a new or deleted file whole", () => {
    expect(rowsOf(null, "a\n")).toEqual([[null, 1, "a"]]);
    expect(rowsOf("a", null)).toEqual([[1, null, "a"]]);
  });

  test("marks the word that differs", () => {
    const { rows, hunks } = unify("x\nconv(3, bias=True)\n", "x\nconv(3, bias=False)\n");
    const words = rows.flatMap((row) => row.edits.map((edit) => row.text.slice(...edit)));
    expect(words).toEqual(["True", "False"]);
    expect(hunks).toEqual([1]);
  });

  test("does not mix a new class into the one that follows it", () => {
    const head = (name: string) =>
      `class ${name}:\n  def __init__(self):\n    super().__init__()\n`;
    const before = `${head("Block")}    self.mlp = MLP()\n`;
    const after = `${head("MoE")}    self.gate = Gate()\n${head("Block")}    self.ff = MoE()\n`;
    const signs = unify(before, after).rows.map((row) =>
      row.before ? (row.after ? " " : "-") : "+",
    );
    expect(signs.join("")).toBe("++++   -+");
  });

  test("keeps both texts when there are more distinct lines than characters", () => {
    const text = (word: string) => Array.from({ length: 40_000 }, (_, at) => word + at).join("\n");
    const { rows } = unify(text("old"), text("new"));
    expect(rows.filter((row) => row.before === null || row.after === null)).toHaveLength(80_000);
  });
});

test("columns count code points", () => {
  expect(offsetOfColumn("'🙂' + x", 6)).toBe(7);
  expect(columnOfOffset("'🙂' + x", 7)).toBe(6);
});

test("a token that runs over several lines is cut into lines", () => {
  const tokensOf = tokenize('"""one\ntwo"""\nreturn');
  expect(tokensOf(2)).toEqual([[0, 6, "syntax-string"]]);
  expect(tokensOf(3)).toEqual([[0, 6, "syntax-keyword"]]);
});

test("a span is quoted on one line, by code points", () => {
  const source = 'a = 1\nb = "🙂" + f(\n  x,\n  y\n) + 2\n';
  expect(quote(source, { file: "a.py", line: 2, column: 10, endLine: 5, endColumn: 1 })).toBe(
    "f(x, y)",
  );
});
