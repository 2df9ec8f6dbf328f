import type { Span } from "../api/records";

const MOST_LINES = 6;

/** The start of what a span covers, with its lines joined. Columns count code points. */
export function quote(source: string, { line, column, endLine, endColumn }: Span): string {
  const last = Math.min(endLine, line + MOST_LINES - 1);
  const parts = source
    .split("\n", last)
    .slice(line - 1)
    .map((text, index) =>
      [...text]
        .slice(index === 0 ? column : 0, line + index === endLine ? endColumn : undefined)
        .join("")
        .trim(),
    );
  const joined = parts.reduce(
    (text, part) => text + (/[([{]$/.test(text) || /^[)\]}]/.test(part) ? "" : " ") + part,
    "",
  );
  return joined.trimStart() + (last < endLine ? " …" : "");
}
