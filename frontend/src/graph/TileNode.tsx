import { type Node, type NodeProps, useViewportStore } from "@xyflow/react";
import { ChevronDown, ChevronRight } from "lucide-react";
import { type CSSProperties, createContext, memo, use, useEffect, useRef } from "react";
import { clamp } from "../collections";
import { type Face, STATUS_LABELS, UNREACHED } from "../diagram/face";
import type { Figure } from "../diagram/picture";
import type { Mode } from "../diagram/sides";
import { buttonsWidth } from "../diagram/size";
import { CardFace } from "./CardFace";
import type { Actions } from "./useExploration";

export type TileFlowNode = Node<
  { figure: Figure; mode: Mode; isQuiet: boolean; isTabStop: boolean },
  "tile"
>;

/** At the pane's right edge, where a header's buttons could lie under the minimap. */
const MINIMAP_COLUMN = 116;

export const TileActions = createContext<Actions | null>(null);

export const TileNode = memo(function TileNode({ data, selected }: NodeProps<TileFlowNode>) {
  const { figure, mode, isQuiet, isTabStop } = data;
  const { tile, face, box, rect, depth, change, outline, ports } = figure;
  const actions = use(TileActions);
  // The text of a wide header slides along it, to stay on screen.
  const spare = box.open ? rect.width - box.width : 0;
  const left = useViewportStore(({ transform: [x, , zoom] }) =>
    clamp(-x / zoom - rect.x, 0, spare),
  );
  const right = useViewportStore(({ transform: [x, , zoom], width }) => {
    const hidden = rect.x + rect.width - (width - x) / zoom;
    return clamp(hidden + Math.min(4 * hidden, MINIMAP_COLUMN / zoom), 0, spare - left);
  });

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
      style={{ "--buttons": `${buttonsWidth(face)}px` } as CSSProperties}
      data-kind={face.node.kind}
      data-open={box.open || undefined}
      data-shaded={depth % 2 === 1 || undefined}
      data-foldable={face.isFoldable || undefined}
      data-inlets={face.inlets > 1 || undefined}
      data-outlets={face.outlets > 0 || undefined}
      data-status={change ?? undefined}
      data-tinted={change !== null || undefined}
      data-selected={selected || undefined}
      data-quiet={isQuiet || undefined}
    >
      <button
        ref={card}
        type="button"
        className={depth > 0 ? "card nopan" : "card"}
        style={{ height: box.height, paddingLeft: left, paddingRight: right }}
        aria-label={describe(face)}
        aria-current={selected || undefined}
        data-tile={tile.id}
        tabIndex={isTabStop ? 0 : -1}
        onClick={() => actions?.click(tile)}
        onFocus={({ target, relatedTarget }) =>
          relatedTarget && target.matches(":focus-visible") && actions?.reveal(tile)
        }
        onDoubleClick={() => face.isFoldable && actions?.toggle(tile)}
      >
        <CardFace face={face} mode={mode} />
        {ports.map(({ edge, x, label, path }) => (
          <span key={edge + x} className="port" data-edge={edge} style={{ left: x }} title={path}>
            {label}
          </span>
        ))}
      </button>
      {(face.run || face.isFoldable) && <Buttons figure={figure} right={right} />}
      {(outline || selected) && (
        // SVG, because a CSS border is rounded to whole pixels before it is scaled.
        <svg className="outlines" width={rect.width} height={rect.height} aria-hidden>
          {outline && (
            <rect
              className="status-outline"
              data-status={outline}
              width="100%"
              height="100%"
              rx={10}
            />
          )}
          {selected && <rect className="selection-outline" />}
        </svg>
      )}
    </div>
  );
});

/** Out of the tab order, since the arrow keys and shortcuts do the same from the card. */
function Buttons({ figure: { tile, face, box }, right }: { figure: Figure; right: number }) {
  const actions = use(TileActions);
  const Chevron = box.open ? ChevronDown : ChevronRight;
  const { run } = face;
  const verb = run?.isFolded ? "Unfold" : "Fold";
  return (
    <div className="tile-buttons nopan" style={{ marginRight: right }}>
      {run && (
        <button
          type="button"
          className="run"
          aria-label={`${verb} ${face.title} ${run.label}`}
          title={`${verb} the ${run.length} identical blocks`}
          data-folded={run.isFolded || undefined}
          tabIndex={-1}
          onClick={() => actions?.toggleRun(tile)}
        >
          <span className="times">{run.label}</span>
        </button>
      )}
      {face.isFoldable && (
        <button
          type="button"
          className="fold"
          aria-label={`${box.open ? "Collapse" : "Expand"} ${face.title}`}
          aria-expanded={box.open}
          tabIndex={-1}
          onClick={() => actions?.toggle(tile)}
        >
          <Chevron size={15} aria-hidden />
        </button>
      )}
    </div>
  );
}

function describe(face: Face): string {
  const within = face.within.map(
    ([status, count]) => `${count} ${STATUS_LABELS[status].toLowerCase()} inside`,
  );
  return [
    face.title,
    face.caption,
    face.remark,
    face.parameters,
    face.amount,
    face.share && `${face.share.label} of the ${face.share.whole}`,
    face.times,
    face.run?.label,
    ...face.guards,
    face.shapes.length > 0 && `${face.shapes.join(" ")} inferred`,
    ...face.tensors.map(({ label, shape, dtype }) => `${label} ${shape} ${dtype}`.trim()),
    face.undrawn,
    face.fault?.label,
    face.error.join(" "),
    face.label,
    face.label && face.isUnreached && UNREACHED,
    ...within,
  ]
    .filter(Boolean)
    .join(", ");
}
