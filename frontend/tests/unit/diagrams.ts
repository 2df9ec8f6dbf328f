/** Small diagrams for tests. A tile's id is its path, such as `block/norm`. */

import type { Change, Link, Node, Span, Status, Tile } from "../../src/api/records";
import { Atlas } from "../../src/diagram/atlas";
import { COMPACT, type Presentation } from "../../src/diagram/presentation";
import { Subset } from "../../src/diagram/subset";

export function showing(opened: string[] = [], unfolded: string[] = []): Presentation {
  return { ...COMPACT, opened: Subset.none.with(opened), unfolded: Subset.none.with(unfolded) };
}

export function span(line: number, column = 0, endColumn = 40): Span {
  return { file: "model.py", line, column, endLine: line, endColumn };
}

export function tile(id: string, status: Status | null = null, details: Partial<Node> = {}): Tile {
  const parent = id === "root" ? null : id.split("/").slice(0, -1).join("/") || "root";
  const node: Node = {
    id,
    parent,
    kind: "layer",
    path: id.replaceAll("/", "."),
    type: "torch.nn.modules.linear.Linear",
    title: id.split("/").at(-1) ?? id,
    family: "linear",
    modifier: null,
    arguments: {},
    summary: "",
    guards: [],
    decidedGuards: [],
    span: span(1),
    callSpan: null,
    repeat: null,
    inputs: [],
    calls: null,
    assumed: false,
    parameters: null,
    outputs: [],
    execution: null,
    ...details,
  };
  const [before, after] = [status === "added" ? null : node, status === "removed" ? null : node];
  return { id, parent, before, after, status, copies: 1, copyOf: null };
}

export function link(source: string, target: string, status: Status | null = null, port = 0): Link {
  const [before, after] = [status !== "added", status !== "removed"];
  return {
    source,
    target,
    sourcePort: "out",
    targetPort: port,
    oldTargetPort: null,
    before,
    after,
    status,
  };
}

export function change(status: Status, details: Partial<Change> = {}): Change {
  return {
    status,
    reasons: [],
    kind: "layer",
    path: null,
    type: "",
    title: "",
    within: null,
    places: [],
    message: "",
    fields: [],
    before: null,
    after: null,
    nodes: [],
    matchedByPlace: false,
    throughCall: false,
    reached: null,
    ...details,
  };
}

export function atlasOf(tiles: Tile[], links: Link[] = [], changes: [Change, string[]][] = []) {
  return new Atlas(
    {
      tiles: [tile("root", null, { kind: "module" }), ...tiles],
      links,
      changeTiles: changes.map(([, ids]) => ids),
      unfolded: null,
    },
    changes.map(([each]) => each),
  );
}
