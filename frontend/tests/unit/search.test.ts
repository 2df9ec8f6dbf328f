import { expect, test } from "vitest";
import { rankModels } from "../../src/project/ranking";
import { search } from "../../src/search";

const titles = (items: { title: string }[]) => items.map(({ title }) => title);

test("the very name comes first, and a match in the detail last", () => {
  const items = [
    { title: "Block", detail: "net5.py" },
    { title: "subnet5()" },
    { title: "wide_net5()" },
    { title: "net50()" },
    { title: "Net5()" },
    { title: "net6()" },
  ];
  expect(titles(search(items, " net5 "))).toEqual([
    "Net5()",
    "net50()",
    "wide_net5()",
    "subnet5()",
    "Block",
  ]);
  expect(titles(search(items, "net5 block"))).toEqual(["Block"]);
});

test("files go by their longest class, with tests last and factories after their classes", () => {
  const found = (file: string, name: string, endLine: number) => ({
    target: `${file}:${name}`,
    name,
    span: { file, line: 1, endLine },
  });
  const classes = [
    found("tests/nets.py", "Fixture", 900),
    found("activations.py", "Swish", 5),
    found("latest.py", "Block", 3),
    found("latest.py", "Net", 200),
  ];
  expect(titles(rankModels(classes, [found("latest.py", "net5", 300)]))).toEqual([
    "Net",
    "Block",
    "net5()",
    "Swish",
    "Fixture",
  ]);
});
