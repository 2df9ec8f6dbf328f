import { ViewportPortal } from "@xyflow/react";
import { memo, useMemo } from "react";
import type { Atlas } from "../diagram/atlas";
import { lookOf } from "../diagram/scene";
import { isShown, type Mode, nodeOf } from "../diagram/sides";
import { arrowheadPath, wirePath } from "../layout/path";
import type { Shelf } from "../layout/types";
import { WIRE_LEVEL } from "./nodes";
import type { Drawing } from "./useDrawing";

interface Props {
  atlas: Atlas;
  drawing: Drawing;
  mode: Mode;
  selected: string | undefined;
}

/** Every line, and the labels of the shelves, as one layer between the frames and the cards. */
export const Wires = memo(function Wires({ atlas, drawing, mode, selected }: Props) {
  const { scene } = drawing;
  const wires = useMemo(
    () =>
      drawing.wires
        .map((wire, key) => ({
          key,
          look: lookOf(
            wire.connections.flatMap((index) => scene.links[index] ?? []),
            mode,
          ),
          path: wirePath(wire.points),
          tip: wire.arrives ? wire.points.at(-1) : undefined,
          connections: wire.connections
            .filter((index) => scene.links[index]?.some((link) => isShown(link, mode)))
            .flatMap((index) => scene.connections[index] ?? []),
        }))
        .filter((wire) => wire.look !== "hidden")
        // Where lines fork from one point, the change lies beneath what stays.
        .sort((one, other) => Number(one.look === "plain") - Number(other.look === "plain")),
    [drawing, scene, mode],
  );
  const hasPorts = scene.connections.some(({ target, port }) => target === selected && port > 0);

  return (
    <ViewportPortal>
      <svg className="wires" style={{ zIndex: WIRE_LEVEL }} aria-hidden>
        {wires.map(({ key, look, path, tip, connections }) => {
          const arrival = connections.find(({ target }) => target === selected);
          const isOwn = arrival || connections.some(({ source }) => source === selected);
          return (
            <g key={key} data-status={look} data-own={isOwn ? true : undefined}>
              <path className="wire" d={path} />
              {tip && <path className="arrowhead" d={arrowheadPath(tip)} />}
              {tip && arrival && hasPorts && (
                <text className="port" x={tip.x - 8} y={tip.y - 8}>
                  {arrival.port}
                </text>
              )}
            </g>
          );
        })}
        {drawing.shelves.map((shelf) => (
          <text key={shelf.boxes[0]} className="shelf-label" x={shelf.x + 2} y={shelf.y + 15}>
            {shelfLabel(atlas, shelf, mode)}
          </text>
        ))}
      </svg>
    </ViewportPortal>
  );
});

function shelfLabel(atlas: Atlas, shelf: Shelf, mode: Mode): string {
  const tiles = shelf.boxes.flatMap((id) => atlas.find(id) ?? []);
  const nodes = tiles.filter((tile) => isShown(tile, mode)).map((tile) => nodeOf(tile, mode));
  if (nodes.length === 0) return "";
  const isUncalled = nodes.every(
    ({ kind, callSpan }) => (kind === "layer" || kind === "module") && callSpan === null,
  );
  return isUncalled ? "Declared, no call found" : "Not connected";
}
