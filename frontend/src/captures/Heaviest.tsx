import { useMemo } from "react";
import type { Tile } from "../api/records";
import type { Atlas } from "../diagram/atlas";
import { MEASURES, type Measure, percent, rank } from "../diagram/measures";
import { nodeOf } from "../diagram/sides";
import { emblemOf } from "../theme/families";
import { Glyph } from "../ui/Glyph";
import { Meter } from "../ui/Meter";
import { useFirst } from "../ui/useFirst";

const FIRST_BLOCKS = 30;

interface Props {
  atlas: Atlas;
  measure: Measure;
  selected: Tile | undefined;
  onSelect: (tile: Tile) => void;
}

export function Heaviest({ atlas, measure, selected, onSelect }: Props) {
  const ranked = useMemo(() => rank(atlas, measure), [atlas, measure]);
  const { shown, left, showMore } = useFirst(ranked, FIRST_BLOCKS);
  const most = ranked[0]?.share.fraction ?? 1;
  return (
    <section className="heaviest" aria-labelledby="heaviest">
      <div className="pane-head">
        <h2 id="heaviest">Heaviest by {MEASURES[measure].whole}</h2>
      </div>
      <div className="heaviest-list">
        <p className="hint">{MEASURES[measure].meaning}</p>
        <ol>
          {shown.map(({ tile, share }) => {
            const node = nodeOf(tile, "after");
            const frame = nodeOf(atlas.ancestors(tile).at(-1) ?? tile, "after");
            const place = frame.path || frame.title;
            return (
              <li key={tile.id}>
                <button
                  type="button"
                  aria-current={tile === selected || undefined}
                  title={[node.path ?? `${node.title} in ${place}`, share.label].join(" · ")}
                  onClick={() => onSelect(tile)}
                >
                  <Glyph emblem={emblemOf(node)} small />
                  <span className="name">
                    <strong className="clipped">{node.title}</strong>
                    {share.copies > 1 && <span className="muted"> × {share.copies}</span>}
                  </span>
                  <span className="figure">{share.briefAmount}</span>
                  <span className="place muted">
                    <bdi>{place}</bdi>
                  </span>
                  <span className="figure muted">
                    {percent(share.fraction)}
                    {share.isShared && ", shared"}
                  </span>
                  <Meter fraction={share.fraction / most} />
                </button>
              </li>
            );
          })}
        </ol>
        {left > 0 && (
          <button type="button" className="row more" onClick={showMore}>
            More blocks
          </button>
        )}
      </div>
    </section>
  );
}
