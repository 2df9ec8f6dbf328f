import { pythonLanguage } from "@codemirror/lang-python";
import { highlightTree, tagHighlighter, tags } from "@lezer/highlight";

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.operatorKeyword, tags.modifier], class: "syntax-keyword" },
  { tag: [tags.string, tags.escape], class: "syntax-string" },
  { tag: [tags.number, tags.bool, tags.null], class: "syntax-constant" },
  { tag: [tags.comment, tags.meta], class: "syntax-comment" },
  {
    tag: [tags.definition(tags.className), tags.function(tags.definition(tags.variableName))],
    class: "syntax-definition",
  },
]);

export type Token = [from: number, to: number, className: string];

/**
 * The tokens of each line of one version of a Python file. Each side is parsed on its own: with
 * old and new lines mixed, one edited docstring would turn the rest of the file inside out.
 */
export function tokenize(text: string): (line: number) => Token[] {
  const tree = pythonLanguage.parser.parse(text);
  const starts = [0, ...Array.from(text.matchAll(/\n|$/g), (match) => match.index + 1)];
  return (line) => {
    const [start = 0, next = 1] = [starts[line - 1], starts[line]];
    const tokens: Token[] = [];
    highlightTree(
      tree,
      highlighter,
      (from, to, className) => {
        const [first, last] = [Math.max(from, start), Math.min(to, next - 1)];
        if (first < last) tokens.push([first - start, last - start, className]);
      },
      start,
      next - 1,
    );
    return tokens;
  };
}
