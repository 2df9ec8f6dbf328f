/** The view's buttons, each also a command for the palette and the keyboard. */

import { Panel, useReactFlow } from "@xyflow/react";
import {
  ArrowUpFromDot,
  Check,
  ChevronsDownUp,
  ChevronsUpDown,
  createLucideIcon,
  Ellipsis,
  type LucideIcon,
  Minus,
  Plus,
  Scan,
} from "lucide-react";
import type { ReactNode } from "react";
import { Menu, MenuItem, MenuTrigger, Popover } from "react-aria-components";
import type { Tile } from "../api/records";
import { type Command, useCommands } from "../commands/registry";
import type { Trace } from "../diagram/highlight";
import { IconButton } from "../ui/IconButton";
import { OverlayControl } from "./OverlayControl";
import type { Actions, Exploring } from "./useExploration";

/** The icon set has this arrow only pointing up. */
const ArrowDownFromDot = createLucideIcon("arrow-down-from-dot", [
  ["circle", { cx: "12", cy: "3", r: "1", key: "dot" }],
  ["path", { d: "M12 8v14m-7-7 7 7 7-7", key: "arrow" }],
]);

interface Control extends Command {
  /** Set for a switch. */
  isOn?: boolean;
}

interface Props extends Pick<Exploring, "atlas" | "selected" | "search" | "update"> {
  actions: Actions;
  /** Absent while nothing has been dragged. */
  onReset: (() => void) | undefined;
  children?: ReactNode;
}

export function Controls({ atlas, selected, search, update, actions, onReset, children }: Props) {
  const flow = useReactFlow();
  const { tiles } = atlas.diagram;
  const traces = (way: Trace) => search.trace === way || search.trace === "both";
  function tracer(title: string, key: string, way: Trace, other: Trace): Control {
    const next = traces(way) ? (traces(other) ? other : undefined) : traces(other) ? "both" : way;
    return { title, keys: [key], isOn: traces(way), run: () => update({ trace: next }) };
  }
  const upstream = tracer("Trace upstream", "u", "up", "down");
  const downstream = tracer("Trace downstream", "n", "down", "up");
  const expand = { title: "Expand all", keys: ["e"], run: actions.expandAll };
  const collapse = { title: "Collapse all", keys: ["w"], run: actions.collapseAll };
  const zoomOut = { title: "Zoom out", keys: ["-"], run: () => flow.zoomOut() };
  const zoomIn = { title: "Zoom in", keys: ["+", "="], run: () => flow.zoomIn() };
  const fit = { title: "Fit to view", keys: ["f"], run: actions.fit };
  const more: Control[] = [
    { title: "Actual size", keys: ["0"], run: () => flow.zoomTo(1) },
    tiles.some((tile) => tile.copyOf) && {
      title: "Expand all and unfold every repeat",
      run: actions.unfoldAll,
    },
    tiles.some(({ before, after }) => (after ?? before)?.decidedGuards.length) && {
      title: "Show conditions that constants decide",
      keys: ["g"],
      isOn: search.guards === "all",
      run: () => update({ guards: search.guards ? undefined : "all" }),
    },
    onReset && { title: "Put dragged blocks back", run: onReset },
  ].flatMap((control) => control || []);

  const isRepeat = (tile: Tile) => tile.copies > 1 || tile.copyOf !== null;
  const around = selected ? atlas.lineage(selected) : [];
  const repeat =
    around.findLast(isRepeat) ??
    atlas.childrenOf(selected ?? atlas.root).find(isRepeat) ??
    tiles.find(isRepeat);
  const isSelecting = search.tile !== undefined && atlas.changes.length === 0;
  useCommands("Graph", [
    ...[upstream, downstream, expand, collapse, zoomIn, zoomOut, fit, ...more],
    repeat && {
      title: "Unfold or fold the nearest repeat",
      keys: ["o"],
      run: () => actions.toggleRun(repeat),
    },
    search.trace
      ? { title: "Stop tracing", keys: ["Escape"], run: () => update({ trace: undefined }) }
      : isSelecting && {
          title: "Clear the selection",
          keys: ["Escape"],
          run: () => update({ tile: undefined }),
        },
  ]);

  return (
    <Panel position="bottom-right" className="floating controls">
      <ControlButton icon={ArrowUpFromDot} control={upstream} />
      <ControlButton icon={ArrowDownFromDot} control={downstream} />
      <span className="rule" />
      <OverlayControl atlas={atlas} search={search} update={update} />
      <ControlButton icon={ChevronsUpDown} control={expand} />
      <ControlButton icon={ChevronsDownUp} control={collapse} />
      <span className="rule" />
      <ControlButton icon={Minus} control={zoomOut} />
      <ControlButton icon={Plus} control={zoomIn} />
      <ControlButton icon={Scan} control={fit} />
      <span className="rule" />
      {children}
      <MenuTrigger>
        <IconButton icon={Ellipsis} label="More view options" />
        <Popover className="popover" placement="top end" offset={8}>
          <Menu className="options view-menu">
            {more.map(({ title, keys, isOn, run }) => (
              <MenuItem key={title} className="option" textValue={title} onAction={run}>
                <span>{title}</span>
                {isOn && <Check size={14} role="img" aria-label="on" />}
                {keys && <kbd aria-hidden>{keys[0]?.toUpperCase()}</kbd>}
              </MenuItem>
            ))}
          </Menu>
        </Popover>
      </MenuTrigger>
    </Panel>
  );
}

function ControlButton({ icon, control }: { icon: LucideIcon; control: Control }) {
  const { title, keys, isOn, run } = control;
  const shortcut = keys?.[0]?.toUpperCase();
  return (
    <IconButton icon={icon} label={title} shortcut={shortcut} aria-pressed={isOn} onPress={run} />
  );
}
