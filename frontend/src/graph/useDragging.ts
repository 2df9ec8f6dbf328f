import { useReactFlow } from "@xyflow/react";
import { type PointerEvent, useRef, useState } from "react";
import type { Tile } from "../api/records";
import { parseMoves, withMove, writeMoves } from "../diagram/moves";
import { shift } from "../layout/geometry";
import type { Moves, Point } from "../layout/types";
import type { Exploring } from "./useExploration";
import { useRecorded } from "./useRecorded";

/** A press that travels fewer screen pixels is a click. */
const SLACK = 5;
/** Close to its own column or row, a card lines up with it again. */
const SNAP = 8;

/** The reader's own arrangement. `onGrab` comes before a tile starts to move. */
export function useDragging(exploring: Exploring, onGrab: (tile: Tile) => void) {
  const { atlas, search } = exploring;
  const flow = useReactFlow();
  const [moves, setMoves] = useState(() => parseMoves(atlas, search.move));
  const [isDragging, setDragging] = useState(false);
  useRecorded(exploring, "move", isDragging ? search.move : writeMoves(moves));
  const press = useRef<{ tile: Tile; at: Point; from: Point }>(null);

  function release() {
    press.current = null;
    setDragging(false);
  }

  return {
    moves,
    isDragging,
    reset: () => setMoves(new Map()),
    nudge(tile: Tile, by: Point) {
      if (tile === atlas.root) return;
      onGrab(tile);
      setMoves((all) => withMove(all, tile.id, shift(by, all.get(tile.id) ?? { x: 0, y: 0 })));
    },
    /** For an element around the cards. `landed` is where the layout has put those that moved. */
    handlers: (landed: Moves | undefined) => ({
      onPointerDown({ target, button, clientX, clientY }: PointerEvent) {
        const card = target instanceof Element && target.closest<HTMLElement>("[data-tile]");
        const tile = card && atlas.find(card.dataset.tile);
        if (!card || !tile || tile === atlas.root || button !== 0) return;
        const from = landed?.get(tile.id) ?? { x: 0, y: 0 };
        press.current = { tile, at: { x: clientX, y: clientY }, from };
      },
      onPointerMove({ buttons, clientX, clientY, currentTarget, pointerId }: PointerEvent) {
        if (!press.current) return;
        if (buttons === 0) return release();
        const { tile, at, from } = press.current;
        const [x, y] = [clientX - at.x, clientY - at.y];
        if (!isDragging) {
          if (Math.hypot(x, y) < SLACK) return;
          currentTarget.setPointerCapture(pointerId);
          setDragging(true);
          onGrab(tile);
        }
        const snap = (distance: number) => (Math.abs(distance) < SNAP ? 0 : distance);
        const zoom = flow.getZoom();
        const by = { x: snap(from.x + x / zoom), y: snap(from.y + y / zoom) };
        setMoves((all) => withMove(all, tile.id, by));
      },
      onPointerUp: release,
      onPointerCancel: release,
    }),
  };
}
