/** What floats above the graph: the way to the selection, the legend and the view controls. */

import { Panel, useReactFlow } from "@xyflow/react";
import { ChevronsDownUp, ChevronsUpDown, ChevronUp, Minus, Plus, Scan } from "lucide-react";
import { Button, Disclosure, DisclosurePanel } from "react-aria-components";
import type { Tile } from "../api/records";
import { type Mode, nodeOf } from "../diagram/sides";
import { EMBLEMS, type Emblem } from "../theme/families";
import { Glyph } from "../ui/Glyph";
import { IconButton } from "../ui/IconButton";

interface TrailProps {
  tiles: Tile[];
  mode: Mode;
  onSelect: (tile: Tile) => void;
}

export function Trail({ tiles, mode, onSelect }: TrailProps) {
  // A block of the model itself needs no directions.
  if (tiles.length < 3) return null;
  return (
    <Panel position="top-left" className="floating trail">
      <nav aria-label="Path to the selected block">
        {tiles.map((tile) => (
          <button key={tile.id} type="button" onClick={() => onSelect(tile)}>
            {nodeOf(tile, mode).title}
          </button>
        ))}
      </nav>
    </Panel>
  );
}

export function Legend({ present }: { present: ReadonlySet<Emblem> }) {
  const emblems = (Object.keys(EMBLEMS) as Emblem[]).filter((emblem) => present.has(emblem));
  return (
    <Panel position="bottom-left" className="floating">
      <Disclosure className="legend">
        <Button slot="trigger" className="quiet-button">
          Blocks <ChevronUp size={13} aria-hidden />
        </Button>
        <DisclosurePanel>
          <ul>
            {emblems.map((emblem) => (
              <li key={emblem}>
                <Glyph emblem={emblem} small />
                {EMBLEMS[emblem].name}
              </li>
            ))}
          </ul>
        </DisclosurePanel>
      </Disclosure>
    </Panel>
  );
}

interface ControlsProps {
  onFit: () => void;
  onExpandAll: () => void;
  onCollapseAll: () => void;
}

export function Controls({ onFit, onExpandAll, onCollapseAll }: ControlsProps) {
  const flow = useReactFlow();
  return (
    <Panel position="bottom-right" className="floating controls">
      <IconButton icon={ChevronsUpDown} label="Expand all" onPress={onExpandAll} />
      <IconButton icon={ChevronsDownUp} label="Collapse all" onPress={onCollapseAll} />
      <span className="rule" />
      <IconButton icon={Minus} label="Zoom out" shortcut="-" onPress={() => flow.zoomOut()} />
      <IconButton icon={Plus} label="Zoom in" shortcut="+" onPress={() => flow.zoomIn()} />
      <IconButton icon={Scan} label="Fit to view" shortcut="F" onPress={onFit} />
    </Panel>
  );
}
