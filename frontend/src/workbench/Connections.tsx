/** The inspector's rows for the tensors that a card takes and gives. */

import type { Link, Tile } from "../api/records";
import { groupBy } from "../collections";
import type { Atlas } from "../diagram/atlas";
import {
  inletCount,
  inletLabel,
  inletPath,
  outletLabel,
  outletsOf,
  partOf,
} from "../diagram/ports";
import { isShown, type Mode, nodeOf } from "../diagram/sides";

const MOST_USES = 6;

interface Props {
  atlas: Atlas;
  tile: Tile;
  mode: Mode;
  onSelect: (tile: Tile) => void;
}

export function Connections(props: Props) {
  const { atlas, tile, mode } = props;
  const shown = (links: Link[]) =>
    links.filter((link) => isShown(link, mode)).sort((one, other) => +one.after - +other.after);
  const inputs = groupBy(shown(atlas.linksInto(tile)), (link) => link.targetPort);
  const outputs = groupBy(shown(atlas.linksFrom(tile)), (link) => link.sourcePort);
  const outlets = outletsOf(atlas, tile);
  return (
    <>
      {[...inputs]
        .sort(([one], [other]) => one - other)
        .map(([port, links]) => (
          <div key={port}>
            <dt title={inletPath(nodeOf(tile, mode), port)}>
              {inletLabel(port, inletCount(atlas, tile))}
            </dt>
            <Ends {...props} links={links} end="source" />
          </div>
        ))}
      {[...outputs]
        .sort(([one], [other]) => outlets.indexOf(one) - outlets.indexOf(other))
        .map(([name, links]) => (
          <div key={name}>
            <dt title={name}>{outletLabel(name, outlets)}</dt>
            <Ends {...props} links={links} end="target" />
          </div>
        ))}
    </>
  );
}

function Ends(props: Props & { links: Link[]; end: "source" | "target" }) {
  const { atlas, tile, mode, links, end, onSelect } = props;
  return (
    <dd className="ends">
      {links.slice(0, MOST_USES).map((link) => {
        const other = atlas.find(link[end]);
        if (!other) return null;
        const side = link.after ? mode : "before";
        const name = nodeOf(other, side).title + (end === "source" ? partOf(link) : "");
        const frame = other.parent === tile.parent ? undefined : atlas.find(other.parent ?? "");
        const status = mode === "diff" ? link.status : null;
        const Mark = status === "added" ? "ins" : status === "removed" ? "del" : "span";
        return (
          <span key={JSON.stringify(link)}>
            <button type="button" className="source-link" onClick={() => onSelect(other)}>
              <Mark>{name}</Mark>
            </button>
            {frame && <span className="muted"> in {nodeOf(frame, side).title}</span>}
          </span>
        );
      })}
      {links.length > MOST_USES && (
        <span className="muted">and {links.length - MOST_USES} more</span>
      )}
    </dd>
  );
}
