/** What floats above the graph: the way to the selection, and the legend. */

import { Panel } from "@xyflow/react";
import { ChevronUp } from "lucide-react";
import { Button, Disclosure, DisclosurePanel } from "react-aria-components";
import type { Tile } from "../api/records";
import type { Atlas } from "../diagram/atlas";
import { MEASURES, type Measure, totalOf } from "../diagram/measures";
import { type Mode, nodeOf } from "../diagram/sides";
import { EMBLEMS, type Emblem } from "../theme/families";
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

interface LegendProps {
  present: ReadonlySet<Emblem>;
  atlas: Atlas;
  overlay: Measure | undefined;
}

export function Legend({ present, atlas, overlay }: LegendProps) {
  const emblems = (Object.keys(EMBLEMS) as Emblem[]).filter((emblem) => present.has(emblem));
  return (
    <Panel position="bottom-left" className="floating">
      {overlay && (
        <p className="overlay-key" title={MEASURES[overlay].meaning}>
          <Meter fraction={0.4} />
          Share of {MEASURES[overlay].spell(totalOf(atlas, overlay))}
          {overlay === "activations" && " of activations"}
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
        </DisclosurePanel>
      </Disclosure>
    </Panel>
  );
}
