/** A diagram and its changes, indexed for the questions that every view asks. */

import type { Change, Diagram, Family, Field, Link, Node, Status, Tile } from "../api/records";
import { ensure, groupBy, minBy, need } from "../collections";
import { dtypeLabel } from "../names";
import { bothSides, isShown, type Mode, nodeOf, type Side, sideOf } from "./sides";

export const STATUSES: Status[] = ["added", "removed", "modified", "inputs", "unresolved"];

export type Tally = [status: Status, count: number][];

export function tally(changes: Change[]): Tally {
  const groups = groupBy(changes, (change) => change.status);
  return STATUSES.filter((status) => groups.has(status)).map((status) => [
    status,
    need(groups, status).length,
  ]);
}

/** The same for every node that one place in the source makes. */
export function siteOf({ type, span }: Node): string {
  return JSON.stringify([type, span]);
}

const SILENT = new Set<Family>(["input", "output", "unclassified"]);

/** What is known of one revision besides its diagram. */
interface Findings {
  /** The node that inferred shapes do not fit, and why. */
  mismatch?: { node: string; message: string } | null;
  /** Groups of keys that name one tensor. */
  tied?: string[][];
  /** The project's files that a capture loaded, each with its blob id, empty if that is unknown. */
  sources?: Record<string, string>;
  /** For a review on a capture: the side that it is of, and why each change is not located. */
  placed?: { side: Side | null; reasons: string[] };
  /** Where the tiles of a change differ in their old and new values: those of each, in order. */
  fields?: Field[][][];
}

function commonestDtype({ tiles }: Diagram, side: Side): string | undefined {
  const ports = tiles.flatMap((tile) => tile[side]?.outputs ?? []);
  const groups = groupBy(ports, ({ dtype }) => dtypeLabel(dtype));
  return minBy([...groups], ([, group]) => -group.length)?.[0];
}

let made = 0;

export class Atlas {
  /** Tells it from every other atlas, as a key. */
  readonly serial = ++made;
  /** With every copy of a repeated block. */
  readonly diagram: Diagram;
  readonly root: Tile;
  readonly mismatch: { tile: Tile; message: string } | null;
  readonly sources: Findings["sources"];
  readonly placed: Findings["placed"];
  /** The commonest dtype of a capture's tensors. Two captures have one only if they agree. */
  readonly usualDtype: string | undefined;
  private readonly tied: string[][];
  private readonly calls: Map<string | null, Tile[]>;
  private readonly tiles: Map<string, Tile>;
  private readonly children: Map<string | null, Tile[]>;
  private readonly copies: Map<string | null, Tile[]>;
  private readonly incoming: Map<string, Link[]>;
  private readonly outgoing: Map<string, Link[]>;
  private readonly own = new Map<string, number[]>();
  private readonly ownFields = new Map<string, Field[]>();
  private readonly nested = new Map<string, Set<Change>>();
  /** For each frame of a capture, the last call inside it that raised. */
  private readonly failures: Record<Side, Map<Tile, Tile>> = {
    before: new Map(),
    after: new Map(),
  };

  /** The diagram must have a tile. */
  constructor(
    folded: Diagram,
    readonly changes: Change[] = [],
    { mismatch, sources, placed, fields = [], tied = [] }: Findings = {},
  ) {
    const diagram = folded.unfolded ?? folded;
    this.diagram = diagram;
    const [root] = diagram.tiles;
    if (!root) throw new Error("The diagram has no tiles");
    this.root = root;
    this.tiles = new Map(diagram.tiles.map((tile) => [tile.id, tile]));
    this.children = groupBy(diagram.tiles, (tile) => tile.parent);
    this.copies = groupBy(diagram.tiles, (tile) => tile.copyOf);
    this.incoming = groupBy(diagram.links, (link) => link.target);
    this.outgoing = groupBy(diagram.links, (link) => link.source);
    this.calls = groupBy(diagram.tiles, (tile) => tile.after?.path ?? null);
    const [before, after] = bothSides("before").map((side) => commonestDtype(diagram, side));
    this.usualDtype = before && after && before !== after ? undefined : (after ?? before);
    this.tied = tied;
    this.sources = sources;
    this.placed = placed;
    fields.forEach((lists, index) => {
      for (const [place, tile] of this.tilesOf(index).entries()) {
        this.ownFields.set(`${index} ${tile.id}`, lists[place] ?? []);
      }
    });
    const misfit = mismatch && diagram.tiles.find((tile) => tile.after?.id === mismatch.node);
    this.mismatch = misfit ? { tile: misfit, message: mismatch.message } : null;
    for (const side of bothSides("after")) {
      for (const tile of diagram.tiles) {
        if (tile[side]?.execution?.status !== "failed") continue;
        for (const frame of this.ancestors(tile)) this.failures[side].set(frame, tile);
      }
    }
    changes.forEach((change, index) => {
      for (const tile of this.tilesOf(index)) {
        ensure(this.own, tile.id, () => []).push(index);
        for (const frame of this.ancestors(tile)) {
          ensure(this.nested, frame.id, () => new Set()).add(change);
        }
      }
    });
  }

  /** Whether it is of a recorded call, and not of source. */
  get isCaptured(): boolean {
    return Boolean(nodeOf(this.root, "after").execution);
  }

  /** Whether a file that a capture names is not the project's, but a library's. */
  isOutside(file: string): boolean {
    return this.sources !== undefined && !Object.hasOwn(this.sources, file);
  }

  find(id: string | undefined): Tile | undefined {
    return id === undefined ? undefined : this.tiles.get(id);
  }

  childrenOf(tile: Tile): Tile[] {
    return this.children.get(tile.id) ?? [];
  }

  isFrame(tile: Tile): boolean {
    return this.children.has(tile.id);
  }

  /** The tile and all that it holds, at any depth. */
  inside(tile: Tile): Tile[] {
    return [tile, ...this.childrenOf(tile).flatMap((child) => this.inside(child))];
  }

  /** The identical neighbours that a tile is one of, in order. */
  runOf(tile: Tile): Tile[] {
    const first = this.find(tile.copyOf ?? undefined) ?? tile;
    return [first, ...(this.copies.get(first.id) ?? [])];
  }

  linksInto(tile: Tile): Link[] {
    return this.incoming.get(tile.id) ?? [];
  }

  linksFrom(tile: Tile): Link[] {
    return this.outgoing.get(tile.id) ?? [];
  }

  /** From the root down to the tile's own frame. */
  ancestors(tile: Tile): Tile[] {
    const parent = this.find(tile.parent ?? undefined);
    return parent ? [...this.ancestors(parent), parent] : [];
  }

  /** From the root down to the tile itself. */
  lineage(tile: Tile): Tile[] {
    return [...this.ancestors(tile), tile];
  }

  /** Whether folding a run hides it: it is a later copy, or inside one. */
  isCopy(tile: Tile): boolean {
    return this.lineage(tile).some(({ copyOf }) => copyOf !== null);
  }

  tilesOf(change: number): Tile[] {
    return (this.diagram.changeTiles[change] ?? []).flatMap((id) => this.find(id) ?? []);
  }

  changeIndexesOf(tile: Tile): number[] {
    return this.own.get(tile.id) ?? [];
  }

  /** The other tiles that its changes cover, apart from copies and from what it holds or is in. */
  fellowsOf(tile: Tile): Tile[] {
    const own = new Set([...this.ancestors(tile), ...this.inside(tile)]);
    const covered = new Set(this.changeIndexesOf(tile).flatMap((index) => this.tilesOf(index)));
    return [...covered].filter(
      (other) =>
        !own.has(other) &&
        !this.isCopy(other) &&
        !this.ancestors(other).some((frame) => covered.has(frame)),
    );
  }

  changesOf(tile: Tile): Change[] {
    return this.changeIndexesOf(tile).flatMap((index) => this.changes[index] ?? []);
  }

  /** Its changes, each with the tile's own old and new values where those are known. */
  describedOn(tile: Tile): Change[] {
    return this.changeIndexesOf(tile).flatMap((index) => {
      const [change, fields] = [this.changes[index], this.ownFields.get(`${index} ${tile.id}`)];
      return change ? (fields?.length ? { ...change, fields } : change) : [];
    });
  }

  /** The revision that the lines of one side's nodes are counted in. Null if it is neither. */
  linesOf(side: Side): Side | null {
    return this.placed ? this.placed.side : side;
  }

  tallyWithin(tile: Tile): Tally {
    // One declaration can cover a frame and all that it holds. That is the frame's own change.
    const own = this.changesOf(tile);
    return tally([...(this.nested.get(tile.id) ?? [])].filter((change) => !own.includes(change)));
  }

  mismatchAt(tile: Tile): string | null {
    return this.mismatch?.tile === tile ? this.mismatch.message : null;
  }

  holdsMismatch(frame: Tile): boolean {
    const tile = this.mismatch?.tile;
    return tile !== undefined && this.ancestors(tile).includes(frame);
  }

  failureWithin(frame: Tile, mode: Mode): Tile | undefined {
    return this.failures[sideOf(frame, mode)].get(frame);
  }

  /** The keys outside a module that name one of its own tensors. */
  tiesOf(tile: Tile): string[] {
    const path = tile.after?.path;
    if (!path) return [];
    const isOwn = (key: string) => `${key}.`.startsWith(`${path}.`);
    return this.tied
      .filter((keys) => keys.some(isOwn))
      .flatMap((keys) => keys.filter((key) => !isOwn(key)));
  }

  /** Whether another tile counts its parameters too: they are tied, or it is called again. */
  sharesWeights(tile: Tile): boolean {
    const path = tile.after?.path;
    return Boolean(path && (this.calls.get(path)?.length ?? 0) > 1) || this.tiesOf(tile).length > 0;
  }

  /** How many modules one declaration makes of a change, as in a loop. */
  instancesOf(change: number): number {
    const nodes = this.tilesOf(change).map((tile) => nodeOf(tile, "after"));
    const wanted = nodes[0] && siteOf(nodes[0]);
    const drawn = new Set(nodes.filter((node) => siteOf(node) === wanted).map(({ path }) => path));
    // A change that only the model's call shows lies on the one tile of the loop as written.
    const { path, places = [] } = this.changes[change] ?? {};
    return Math.max(drawn.size, path ? places.length : 0);
  }

  /** The families of a frame's own children, in data-flow order. None if none is classified. */
  familiesWithin(tile: Tile, mode: Mode): Family[] {
    const side = mode === "diff" ? (tile.after ? "after" : "before") : mode;
    // Modules stay in the chain, or a transformer block would seem to hold only its additions.
    const families = this.childrenOf(tile)
      .filter((child) => isShown(child, side))
      .map((child) => nodeOf(child, side).family)
      .filter((family) => !SILENT.has(family));
    if (families.every((family) => family === "composite" || family === "container")) return [];
    return families.filter((family, index) => family !== families[index - 1]);
  }
}
