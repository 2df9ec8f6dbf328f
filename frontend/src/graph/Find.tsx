import { SearchIcon } from "lucide-react";
import { useMemo, useState } from "react";
import { DialogTrigger, ListBox, ListBoxItem, Popover } from "react-aria-components";
import type { Tile } from "../api/records";
import { useCommands } from "../commands/registry";
import type { Atlas } from "../diagram/atlas";
import { captionOf } from "../diagram/captions";
import { faultOf } from "../diagram/execution";
import { namedTiles } from "../diagram/search";
import { type Mode, nodeOf } from "../diagram/sides";
import { pathLabel, plural } from "../names";
import { emblemOf } from "../theme/families";
import { FaultBadge } from "../ui/Fault";
import { Filter } from "../ui/Filter";
import { Glyph } from "../ui/Glyph";
import { IconButton } from "../ui/IconButton";
import { Search } from "../ui/Search";
import { StatusIcon } from "../ui/Status";

const MOST_RESULTS = 100;

interface Props {
  atlas: Atlas;
  mode: Mode;
  query: string;
  found: Tile[];
  onQuery: (query: string) => void;
  onChoose: (tile: Tile) => void;
}

export function Find({ atlas, mode, query, found, onQuery, onChoose }: Props) {
  const [isOpen, setOpen] = useState(false);
  useCommands("Graph", [{ title: "Find a block", keys: ["/"], run: () => setOpen(true) }]);
  const named = useMemo(() => namedTiles(atlas, mode), [atlas, mode]);
  useCommands(
    "Blocks",
    named.map((tile) => {
      const node = nodeOf(tile, mode);
      return {
        title: pathLabel(node.path ?? ""),
        detail: captionOf(node),
        run: () => onChoose(tile),
      };
    }),
  );
  function show(wanted: boolean) {
    setOpen(wanted);
    onQuery("");
  }
  function choose(id: string) {
    const tile = atlas.find(id);
    show(false);
    if (tile) onChoose(tile);
  }
  const [first] = found;
  const count = found.length > 0 ? plural(found.length, "block") : "No block matches";
  return (
    <DialogTrigger isOpen={isOpen} onOpenChange={show}>
      <IconButton icon={SearchIcon} label="Find a block" shortcut="/" />
      <Popover className="popover" aria-label="Find a block" placement="bottom start" offset={8}>
        <Filter
          className="chooser find"
          query={query}
          onQuery={onQuery}
          onFirst={first && (() => choose(first.id))}
        >
          <div className="chooser-head">
            <Search label="Name, type, family or argument" autoFocus />
          </div>
          <ListBox
            className="options"
            aria-label="Matching blocks"
            items={found.slice(0, MOST_RESULTS)}
            onAction={(id) => choose(String(id))}
          >
            {(tile) => <Result id={tile.id} atlas={atlas} tile={tile} mode={mode} />}
          </ListBox>
          <p className="find-count" role="status">
            {query.trim() ? count : "Closed frames are searched too."}
            {found.length > MOST_RESULTS && `, the first ${MOST_RESULTS} listed`}
          </p>
        </Filter>
      </Popover>
    </DialogTrigger>
  );
}

function Result({ id, atlas, tile, mode }: { id: string; atlas: Atlas; tile: Tile; mode: Mode }) {
  const node = nodeOf(tile, mode);
  const frame = atlas.find(tile.parent ?? undefined);
  const within = frame && nodeOf(frame, mode).path;
  const fault = faultOf(atlas, tile, mode, true);
  return (
    <ListBoxItem id={id} className="option" textValue={node.title}>
      <Glyph emblem={emblemOf(node)} small />
      <strong>{node.title}</strong>
      {mode === "diff" && tile.status && <StatusIcon status={tile.status} />}
      {fault && <FaultBadge fault={fault} />}
      <span className="muted">
        {/* An operation's title is already its type. Its arguments tell it from the next. */}
        {node.kind === "operation" ? node.summary : captionOf(node)}
        {within && ` in ${pathLabel(within)}`}
      </span>
    </ListBoxItem>
  );
}
