import { type Node, type NodeProps, useViewportStore } from "@xyflow/react";
import { ChevronDown, ChevronRight } from "lucide-react";
import { createContext, memo, use, useEffect, useRef } from "react";
import type { Status, Tile } from "../api/records";
import { clamp } from "../collections";
import { type Face, STATUS_LABELS, UNREACHED } from "../diagram/face";
import type { Mode } from "../diagram/sides";
import type { Box, Rect } from "../layout/types";
import { CardFace } from "./CardFace";
import type { Actions } from "./useExploration";

export type TileFlowNode = Node<
  {
    tile: Tile;
    face: Face;
    box: Box;
    rect: Rect;
    mode: Mode;
    foldable: boolean;
    depth: number;
    tabStop: boolean;
  },
  "tile"
>;

export const TileActions = createContext<Actions | null>(null);

export const TileNode = memo(function TileNode({ data, selected }: NodeProps<TileFlowNode>) {
  const { tile, face, box, rect, mode, foldable, depth, tabStop } = data;
  const actions = use(TileActions);
  const status = face.mismatch ? "error" : (face.status ?? summaryStatus(face));
  const Chevron = box.open ? ChevronDown : ChevronRight;
  // The text of a wide header slides along it, to stay on screen.
  const spare = box.open ? rect.width - box.width : 0;
  const left = useViewportStore(({ transform: [x, , zoom] }) =>
    clamp(-x / zoom - rect.x, 0, spare),
  );
  const right = useViewportStore(({ transform: [x, , zoom], width }) =>
    clamp(rect.x + rect.width - (width - x) / zoom, 0, spare - left),
  );

  // While the keyboard is in the graph, its focus goes along with the selection.
  const card = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (
      selected &&
      (actions?.claimFocus(tile) || document.activeElement?.hasAttribute("data-tile"))
    ) {
      card.current?.focus({ preventScroll: true });
    }
  }, [selected, actions, tile]);

  return (
    <div
      className="tile"
      data-kind={face.node.kind}
      data-open={box.open || undefined}
      data-shaded={depth % 2 === 1 || undefined}
      data-foldable={foldable || undefined}
      data-status={status ?? undefined}
      data-tinted={face.status !== null || undefined}
      data-selected={selected || undefined}
    >
      <button
        ref={card}
        type="button"
        className="card"
        style={{ height: box.height, paddingLeft: left, paddingRight: right }}
        aria-label={describe(face)}
        aria-current={selected || undefined}
        data-tile={tile.id}
        tabIndex={tabStop ? 0 : -1}
        onClick={() => actions?.click(tile)}
        onFocus={({ target }) => target.matches(":focus-visible") && actions?.reveal(tile)}
        onDoubleClick={() => foldable && actions?.toggle(tile)}
      >
        <CardFace face={face} mode={mode} />
      </button>
      {foldable && (
        <button
          type="button"
          className="fold"
          style={{ marginRight: right }}
          aria-label={`${box.open ? "Collapse" : "Expand"} ${face.node.title}`}
          aria-expanded={box.open}
          tabIndex={-1}
          onClick={() => actions?.toggle(tile)}
        >
          <Chevron size={15} aria-hidden />
        </button>
      )}
      {(status || selected) && (
        // SVG, because a CSS border is rounded to whole pixels before it is scaled.
        <svg className="outlines" width={rect.width} height={rect.height} aria-hidden>
          {status && <rect className="status-outline" width="100%" height="100%" rx={10} />}
          {selected && (
            <rect
              className="selection-outline"
              x={-4.5}
              y={-4.5}
              width={rect.width + 9}
              height={rect.height + 9}
              rx={14}
            />
          )}
        </svg>
      )}
    </div>
  );
});

/** A closed frame with an addition inside was not itself added: it reads as modified. */
function summaryStatus({ within }: Face): Status | null {
  const statuses = within.map(([status]) => status);
  const isEdited = statuses.some((status) => status !== "inputs" && status !== "unresolved");
  return isEdited ? "modified" : (statuses[0] ?? null);
}

function describe(face: Face): string {
  const within = face.within.map(
    ([status, count]) => `${count} ${STATUS_LABELS[status].toLowerCase()} inside`,
  );
  return [
    face.node.title,
    face.caption,
    face.remark,
    face.parameters,
    face.times,
    ...face.guards,
    face.shapes.length > 0 && `${face.shapes.join(" ")} inferred`,
    face.mismatch,
    face.label,
    face.label && face.isUnreached && UNREACHED,
    ...within,
  ]
    .filter(Boolean)
    .join(", ");
}
