/** The inspector's rows that lead to other blocks. */

import type { Link, Tile } from "../api/records";
import { groupBy } from "../collections";
import type { Atlas } from "../diagram/atlas";
import { inletCount, inletLabel, inletOf, outletLabel, outletsOf, partOf } from "../diagram/ports";
import { isShown, type Mode, nodeOf } from "../diagram/sides";

const MOST_LISTED = 6;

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
  const inputs = groupBy(
    shown(atlas.linksInto(tile))
      .map((link) => ({ link, ...inletOf(tile, link, mode) }))
      .sort((one, other) => one.port - other.port),
    ({ port, path }) => `${port} ${path}`,
  );
  const outputs = groupBy(shown(atlas.linksFrom(tile)), (link) => link.sourcePort);
  const outlets = outletsOf(atlas, tile);
  return (
    <>
      {[...inputs].map(([key, ends]) => (
        <div key={key}>
          <dt title={ends[0]?.path}>{inletLabel(ends[0]?.port ?? 0, inletCount(atlas, tile))}</dt>
          <Ends
            {...props}
            links={ends.map(({ link }) => link)}
            end="source"
            argument={inputs.size > 1 ? ends[0]?.path : undefined}
          />
        </div>
      ))}
      {[...outputs]
        .sort(([one], [other]) => outlets.indexOf(one) - outlets.indexOf(other))
        .map(([name, links]) => (
          <div key={name}>
            <dt title={name}>{outletLabel(atlas, tile, name, mode)}</dt>
            <Ends {...props} links={links} end="target" />
          </div>
        ))}
    </>
  );
}

export function Ends(
  props: Props & { links: Link[]; end: "source" | "target"; argument?: string },
) {
  const { atlas, mode, links, end, argument } = props;
  return (
    <dd className="ends">
      {links.slice(0, MOST_LISTED).map((link) => {
        const other = atlas.find(link[end]);
        const status = mode === "diff" ? link.status : null;
        return (
          other && (
            <Mention
              key={JSON.stringify(link)}
              {...props}
              mode={link.after ? mode : "before"}
              other={other}
              suffix={end === "source" ? partOf(link) : ""}
              Mark={status === "added" ? "ins" : status === "removed" ? "del" : "span"}
            />
          )
        );
      })}
      <More count={links.length} />
      {argument && <span className="muted">as {argument}</span>}
    </dd>
  );
}

/** The other blocks that the same edit touches, such as an unresolved block's counterparts. */
export function Fellows(props: Props) {
  const fellows = props.atlas.fellowsOf(props.tile).filter((other) => isShown(other, props.mode));
  if (fellows.length === 0) return null;
  return (
    <div>
      <dt>Same edit</dt>
      <dd className="ends">
        {fellows.slice(0, MOST_LISTED).map((other) => (
          <Mention key={other.id} {...props} other={other} />
        ))}
        <More count={fellows.length} />
      </dd>
    </div>
  );
}

function Mention(props: Props & { other: Tile; suffix?: string; Mark?: "ins" | "del" | "span" }) {
  const { atlas, tile, mode, other, suffix = "", Mark = "span", onSelect } = props;
  const frame = other.parent === tile.parent ? undefined : atlas.find(other.parent ?? "");
  return (
    <span>
      <button type="button" className="source-link" onClick={() => onSelect(other)}>
        <Mark>{nodeOf(other, mode).title + suffix}</Mark>
      </button>
      {frame && <span className="muted"> in {nodeOf(frame, mode).title}</span>}
    </span>
  );
}

function More({ count }: { count: number }) {
  return count > MOST_LISTED && <span className="muted">and {count - MOST_LISTED} more</span>;
}
