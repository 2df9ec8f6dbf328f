import { ViewportPortal } from "@xyflow/react";
import { memo } from "react";
import type { Highlight } from "../diagram/highlight";
import type { Line, Picture } from "../diagram/picture";
import { arrowheadPath } from "../layout/path";
import { stack } from "../overview/looks";
import { WIRE_LEVEL } from "./nodes";

interface Props {
  lines: Line[];
  labels: Picture["labels"];
  highlight: Highlight;
}

/** The lines, and the labels of the shelves, as one layer between the frames and the cards. */
export const Wires = memo(function Wires({ lines, labels, highlight }: Props) {
  return (
    <ViewportPortal>
      <svg className="wires" style={{ zIndex: WIRE_LEVEL }} aria-hidden>
        {stack(lines, highlight).map(({ line, emphasis }) => (
          <g key={line.id} data-status={line.look} data-emphasis={emphasis ?? undefined}>
            <path className="wire" d={line.path} />
            {line.tip && <path className="arrowhead" d={arrowheadPath(line.tip)} />}
          </g>
        ))}
        {labels.map(({ x, y, text }) => (
          <text key={`${x} ${y}`} className="shelf-label" x={x} y={y}>
            {text}
          </text>
        ))}
      </svg>
    </ViewportPortal>
  );
});
