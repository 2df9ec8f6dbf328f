import { useMemo } from "react";
import { useAnswer } from "../api/client";
import { sourcesQuery } from "../api/queries";
import type { Revisions } from "../code/CodePane";
import { quote } from "../code/quote";
import type { Place } from "../diagram/sides";

/** The code of a span, on one line. It shares its answer with the code pane. */
export function Excerpt({ revisions, side, span }: Place & { revisions: Revisions }) {
  const source = useAnswer(sourcesQuery, { ...revisions, path: span.file }).data?.[side]?.text;
  const text = useMemo(() => source && quote(source, span), [source, span]);
  return (
    <code className="change-note muted" title={text}>
      {text}
    </code>
  );
}
