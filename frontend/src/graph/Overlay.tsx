/** What floats above the graph: the way to the selection, and the legend. */

import { Panel } from "@xyflow/react";
import { ChevronUp } from "lucide-react";
import { memo } from "react";
import { Button, Disclosure, DisclosurePanel } from "react-aria-components";
import type { Tile } from "../api/records";
import type { Atlas } from "../diagram/atlas";
import { FAILED, INTERRUPTED } from "../diagram/execution";
import { describeTotal, MEASURES, type Measure } from "../diagram/measures";
import type { Figure } from "../diagram/picture";
import { type Mode, nodeOf } from "../diagram/sides";
import { EMBLEMS, emblemsOf } from "../theme/families";
import { FaultBadge } from "../ui/Fault";
import { Glyph } from "../ui/Glyph";
import { Meter } from "../ui/Meter";

interface TrailProps {
  tiles: Tile[];
  mode: Mode;
  onSelect: (tile: Tile) => void;
}

export function Trail({ tiles, mode, onSelect }: TrailProps) {
  // A block of the model itself needs no directions.
  if (tiles.length < 3) return null;
  return (
    <nav className="trail" aria-label="Path to the selected block">
      {tiles.map((tile) => (
        <button key={tile.id} type="button" onClick={() => onSelect(tile)}>
          {nodeOf(tile, mode).title}
        </button>
      ))}
    </nav>
  );
}

const FAULTS = [
  { ...FAILED, meaning: "It raised" },
  { ...INTERRUPTED, meaning: "It never returned" },
];

interface LegendProps {
  figures: Figure[] | undefined;
  atlas: Atlas;
  overlay: Measure | undefined;
}

// The graph renders as the camera moves, and this reads every figure.
export const Legend = memo(function Legend({ figures = [], atlas, overlay }: LegendProps) {
  const faults = atlas.isCaptured
    ? FAULTS.filter(({ status }) => figures.some(({ face }) => face.fault?.status === status))
    : [];
  const emblems = emblemsOf(figures.map(({ face }) => face.node));
  return (
    <Panel position="bottom-left" className="floating">
      {overlay && (
        <p className="overlay-key" title={MEASURES[overlay].meaning}>
          <Meter fraction={0.4} />
          Share of {describeTotal(atlas, overlay)}
        </p>
      )}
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
          {faults.length > 0 && (
            <ul aria-label="Execution status">
              {faults.map((fault) => (
                <li key={fault.status}>
                  <FaultBadge fault={fault} />
                  {fault.meaning}
                </li>
              ))}
            </ul>
          )}
        </DisclosurePanel>
      </Disclosure>
    </Panel>
  );
});
