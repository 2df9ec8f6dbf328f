import { useReactFlow } from "@xyflow/react";
import { useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Tile } from "../api/records";
import type { Atlas } from "../diagram/atlas";
import type { Aim } from "./useCamera";

/** From this far out, a click on a tile also goes in to read it. */
const DISTANT_ZOOM = 0.4;

export type Actions = ReturnType<typeof useExploration>["actions"];

/** Which frames are open and where the camera should go, as the reader and the selection move. */
export function useExploration(
  atlas: Atlas,
  selected: Tile | undefined,
  visit: unknown,
  onSelect: (tile: Tile) => void,
) {
  const flow = useReactFlow();
  const path = selected ? atlas.ancestors(selected).map(({ id }) => id) : [];
  const [opened, setOpened] = useState(() => new Set(path));
  const [aim, setAim] = useState<Aim>({ tile: selected ?? atlas.root, move: "reveal" });
  /** A tile under the pointer must not move, or the second half of a double click would miss. */
  const [clicked, setClicked] = useState<Tile>();
  const [seen, setSeen] = useState({ selected, visit });
  if (seen.selected !== selected || seen.visit !== visit) {
    setSeen({ selected, visit });
    setClicked(undefined);
    if (path.some((id) => !opened.has(id))) setOpened(new Set([...opened, ...path]));
    if (selected && selected !== clicked) setAim({ tile: selected, move: "reveal" });
  }

  const latestOnSelect = useRef(onSelect);
  useLayoutEffect(() => {
    latestOnSelect.current = onSelect;
  });
  // One object for good, so that no tile renders again because of it.
  const actions = useMemo(() => {
    let awaitsFocus: Tile | undefined;
    return {
      click(tile: Tile) {
        if (flow.getZoom() > DISTANT_ZOOM) setClicked(tile);
        latestOnSelect.current(tile);
      },
      /** Selects by keyboard. The tile takes the focus once it is in the page. */
      walk(tile: Tile) {
        awaitsFocus = tile;
        latestOnSelect.current(tile);
      },
      claimFocus(tile: Tile): boolean {
        if (awaitsFocus !== tile) return false;
        awaitsFocus = undefined;
        return true;
      },
      toggle(tile: Tile) {
        setOpened((current) => {
          const next = new Set(current);
          if (!next.delete(tile.id)) next.add(tile.id);
          return next;
        });
        setAim({ tile, move: "hold" });
      },
      openOnly(tiles: Tile[], around: Tile) {
        setOpened(new Set(tiles.map(({ id }) => id)));
        setAim({ tile: around, move: "reveal" });
      },
      reveal: (tile: Tile) => setAim({ tile, move: "reveal" }),
      fit: () => setAim({ tile: atlas.root, move: "all" }),
    };
  }, [atlas, flow]);

  return { opened, aim, actions };
}
