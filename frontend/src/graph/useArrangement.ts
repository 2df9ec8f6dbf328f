import { useReactFlow } from "@xyflow/react";
import { type KeyboardEvent, type PointerEvent, useRef, useState } from "react";
import type { Tile } from "../api/records";
import { parseMoves, withMove, writeMoves } from "../diagram/moves";
import type { Scene } from "../diagram/scene";
import { shift } from "../layout/geometry";
import type { Point } from "../layout/types";
import { useDrawing } from "./useDrawing";
import type { Exploring } from "./useExploration";
import { useRecorded } from "./useRecorded";

/** A press that travels fewer screen pixels is a click. */
const SLACK = 5;
/** Close to its own column or row, a card lines up with it again. */
const SNAP = 8;
const HOME = { x: 0, y: 0 };

/** The scene, laid out with the reader's own moves. `onGrab` comes before a tile starts to move. */
export function useArrangement(exploring: Exploring, scene: Scene, onGrab: (tile: Tile) => void) {
  const { atlas, search } = exploring;
  const flow = useReactFlow();
  const [moves, setMoves] = useState(() => parseMoves(atlas, search.move));
  const [isDragging, setDragging] = useState(false);
  const { drawing, failure } = useDrawing(scene, moves);
  /** Moved last. It keeps the place where it landed, or it would leap once the way was free. */
  const [loose, setLoose] = useState<{ id: string; isDropped: boolean }>();
  const landed = (id: string) => drawing?.moved.get(id) ?? HOME;
  if (loose?.isDropped && drawing?.moves === moves) {
    setLoose(undefined);
    setMoves(withMove(moves, loose.id, landed(loose.id)));
  }
  useRecorded(exploring, "move", isDragging || loose?.isDropped ? search.move : writeMoves(moves));
  const press = useRef<{ tile: Tile; at: Point; from: Point }>(null);

  function release() {
    if (isDragging && press.current) setLoose({ id: press.current.tile.id, isDropped: true });
    press.current = null;
    setDragging(false);
  }

  return {
    drawing,
    failure,
    moves,
    isDragging,
    reset: () => setMoves(new Map()),
    nudge(tile: Tile, by: Point) {
      if (tile === atlas.root) return;
      onGrab(tile);
      // It stays loose while Shift is down, so that repeated steps can take it past another card.
      setLoose({ id: tile.id, isDropped: false });
      setMoves((all) => withMove(all, tile.id, shift(by, all.get(tile.id) ?? HOME)));
    },
    /** For an element around the cards. */
    handlers: {
      onKeyUp({ key }: KeyboardEvent) {
        if (key === "Shift" && loose) setLoose({ ...loose, isDropped: true });
      },
      onPointerDown({ target, button, clientX, clientY }: PointerEvent) {
        const card = target instanceof Element && target.closest<HTMLElement>("[data-tile]");
        const tile = card && atlas.find(card.dataset.tile);
        if (!card || !tile || tile === atlas.root || button !== 0) return;
        press.current = { tile, at: { x: clientX, y: clientY }, from: landed(tile.id) };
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
    },
  };
}
