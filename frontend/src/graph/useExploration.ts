import { useReactFlow } from "@xyflow/react";
import { useLayoutEffect, useMemo, useRef, useState } from "react";
import type { ViewSearch } from "../address";
import type { Tile } from "../api/records";
import type { Atlas } from "../diagram/atlas";
import { overlayOf } from "../diagram/measures";
import { type Presentation, wayTo } from "../diagram/presentation";
import { Subset } from "../diagram/subset";
import type { Aim } from "./useCamera";
import { useRecorded } from "./useRecorded";

/** From this far out, a click on a tile also goes in to read it. */
const DISTANT_ZOOM = 0.4;

export type Actions = ReturnType<typeof useExploration>["actions"];

export interface Exploring {
  /** Give the graph a new key with a new atlas. */
  atlas: Atlas;
  selected: Tile | undefined;
  /** When this changes, the selected tile is brought into view, even if it is the same tile. */
  visit: unknown;
  onSelect: (tile: Tile) => void;
  search: ViewSearch;
  update: (patch: ViewSearch) => void;
}

/** Which frames are open and where the camera should go, as the reader and the selection move. */
export function useExploration(exploring: Exploring) {
  const { atlas, selected, visit, onSelect, search } = exploring;
  const flow = useReactFlow();
  const { frames, runs } = wayTo(atlas, selected);
  const [opened, setOpened] = useState(() => Subset.parse(search.open).with(frames));
  const [unfolded, setUnfolded] = useState(() => Subset.parse(search.unfold).with(runs));
  const [aim, setAim] = useState<Aim>({ tile: selected ?? atlas.root, move: "reveal" });
  /** A tile under the pointer must not move, or the second half of a double click would miss. */
  const [clicked, setClicked] = useState<Tile>();
  const [seen, setSeen] = useState({ selected, visit });
  if (seen.selected !== selected || seen.visit !== visit) {
    setSeen({ selected, visit });
    setClicked(undefined);
    setOpened(opened.with(frames));
    setUnfolded(unfolded.with(runs));
    if (selected && selected !== clicked) setAim({ tile: selected, move: "reveal" });
  }

  useRecorded(exploring, "open", opened.write(frames));
  useRecorded(exploring, "unfold", unfolded.write(runs));

  const overlay = overlayOf(atlas, search.overlay);
  const showsDecided = search.guards === "all";
  const presentation: Presentation = useMemo(
    () => ({ opened, unfolded, overlay, showsDecided }),
    [opened, unfolded, overlay, showsDecided],
  );

  const latest = useRef({ onSelect, selected, unfolded });
  useLayoutEffect(() => {
    latest.current = { onSelect, selected, unfolded };
  });
  // One object for good, so that no tile renders again because of it.
  const actions = useMemo(() => {
    let awaitsFocus: Tile | undefined;
    const lookAround = () =>
      setAim({ tile: latest.current.selected ?? atlas.root, move: "afresh" });
    return {
      click(tile: Tile) {
        if (flow.getZoom() > DISTANT_ZOOM) setClicked(tile);
        latest.current.onSelect(tile);
      },
      /** Selects by keyboard. The tile takes the focus once it is in the page. */
      walk(tile: Tile) {
        awaitsFocus = tile;
        latest.current.onSelect(tile);
      },
      claimFocus(tile: Tile): boolean {
        if (awaitsFocus !== tile) return false;
        awaitsFocus = undefined;
        return true;
      },
      toggle(tile: Tile) {
        setOpened((current) => current.with([tile.id], !current.has(tile.id)));
        setAim({ tile, move: "open" });
      },
      /** Draws the copies of a tile one by one, or as one again. */
      toggleRun(tile: Tile) {
        const [first = tile] = atlas.runOf(tile);
        const wanted = !latest.current.unfolded.has(first.id);
        setUnfolded((current) => current.with([first.id], wanted));
        setOpened((current) => current.with(wayTo(atlas, first).frames));
        setAim({ tile: first, move: first === tile ? "open" : "reveal" });
        const isLost = wayTo(atlas, latest.current.selected).runs.includes(first.id);
        if (!wanted && isLost) latest.current.onSelect(first);
      },
      expandAll() {
        setOpened(Subset.all);
        lookAround();
      },
      unfoldAll() {
        setOpened(Subset.all);
        setUnfolded(Subset.all);
        lookAround();
      },
      collapseAll() {
        setOpened(Subset.none);
        setUnfolded(Subset.none);
        lookAround();
      },
      hold: (tile: Tile) => setAim({ tile, move: "hold" }),
      reveal: (tile: Tile) => setAim({ tile, move: "reveal" }),
      fit: () => setAim({ tile: atlas.root, move: "all" }),
    };
  }, [atlas, flow]);

  return { presentation, aim, actions };
}
