/** The rows of the inspector. */

import type { ReactNode } from "react";
import type { Span } from "../api/records";
import type { Atlas } from "../diagram/atlas";
import { baseName, placeLabel } from "../names";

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

interface SourceProps {
  atlas: Atlas;
  /** Absent if the code on show is not the text that the span is in. */
  onVisit: ((span: Span) => void) | undefined;
}

export function SourceLink({ atlas, span, onVisit }: SourceProps & { span: Span }) {
  if (atlas.isOutside(span.file)) {
    return (
      <span>
        {breakAfter(`${span.file}:${span.line}`, /(?<=\/)/)}
        <span className="muted"> · outside the project</span>
      </span>
    );
  }
  if (!onVisit) return <span title={span.file}>{placeLabel(span)}</span>;
  return (
    <button type="button" className="source-link" title={span.file} onClick={() => onVisit(span)}>
      {baseName(span.file)}
      <wbr />:{span.line}
    </button>
  );
}

export function SourceFact(props: SourceProps & { name: string; span: Span | null }) {
  const { name, span, ...link } = props;
  return (
    span && (
      <Fact name={name}>
        <SourceLink span={span} {...link} />
      </Fact>
    )
  );
}
