/** The rows of the inspector. */

import type { ReactNode } from "react";
import type { Span } from "../api/records";
import { baseName } from "../names";

export function Fact(props: { name: string; prose?: boolean; children: ReactNode }) {
  const { name, prose, children } = props;
  if (!children) return null;
  return (
    <div>
      <dt>{breakAfter(name, /(?<=_)/)}</dt>
      <dd data-prose={prose}>
        {typeof children === "string" ? breakAfter(children, /(?<=\.)(?=\D)/) : children}
      </dd>
    </div>
  );
}

function breakAfter(text: string, places: RegExp): ReactNode {
  return text.split(places).flatMap((part, index) => [part, <wbr key={index} />]);
}

export function SourceLink({ span, onVisit }: { span: Span; onVisit: (span: Span) => void }) {
  return (
    <button type="button" className="source-link" title={span.file} onClick={() => onVisit(span)}>
      {baseName(span.file)}
      <wbr />:{span.line}
    </button>
  );
}

export function SourceFact(props: {
  name: string;
  span: Span | null;
  onVisit: (span: Span) => void;
}) {
  const { name, span, onVisit } = props;
  return (
    span && (
      <Fact name={name}>
        <SourceLink span={span} onVisit={onVisit} />
      </Fact>
    )
  );
}
