/** The words under a card's title: what it is, and the line that sums it up. */

import type { Node, Tile } from "../api/records";
import type { Atlas } from "./atlas";
import { copiesShown, isOpen, type Presentation } from "./presentation";
import { isShown, type Mode, nodeOf, sideOf } from "./sides";

const KIND_CAPTIONS: Partial<Record<Node["kind"], string>> = {
  input: "Input",
  output: "Output",
  parameter: "Parameter",
  buffer: "Buffer",
  constant: "Constant",
};

const HELD = new Set<Node["kind"]>(["parameter", "buffer", "constant"]);

const LONGEST_CAPTION = 32;

export function captionOf(node: Node): string {
  if (node.parent === null) return node.span.file;
  if (node.kind === "opaque") return "Not expanded";
  if (node.kind === "operation") {
    const name = node.type.replace("torch.nn.functional.", "F.");
    // Its last part is only the overload.
    if (name.startsWith("aten.")) return name.replace(/\.default$/, "");
    // The inspector has the whole path of another library's function.
    return name.length > LONGEST_CAPTION
      ? name.replace(/^(?:\w+\.)+(?=[A-Z]\w*\.\w+$)|^(?:\w+\.)+/, "")
      : name;
  }
  const name = KIND_CAPTIONS[node.kind] ?? node.type.replace(/^[\w.]*\.(?=\w+$)/, "");
  return node.modifier ? `${name} · ${node.modifier}` : name;
}

/** `layers[0–31]`, from the titles of the first and the last. */
export function rangeOf(first: string, last: string): string {
  const end = /\[(\d+)\]$/.exec(last)?.[1];
  return end ? first.replace(/(?<=\[\d+)\]$/, `–${end}]`) : first;
}

export function summaryOf(
  atlas: Atlas,
  tile: Tile,
  mode: Mode,
  presentation: Presentation,
): string {
  const node = nodeOf(tile, mode);
  if (node.calls !== null) return node.calls;
  // A recorded parameter has its shape on its port.
  if (node.execution && HELD.has(node.kind)) return "";
  if (node.summary) return acrossCopies(atlas, tile, mode, presentation);
  return keysOf(node) || (isOpen(atlas, tile, presentation) ? "" : contentsOf(atlas, tile, mode));
}

/** Folded copies may each be told their place, which then reads `layer_idx=0…31`. */
function acrossCopies(atlas: Atlas, tile: Tile, mode: Mode, presentation: Presentation): string {
  const lineage = atlas.lineage(tile);
  const { summary } = nodeOf(tile, mode);
  if (lineage.every((each) => copiesShown(each, presentation) === 1)) return summary;
  // Down the same way, but into the last copy of each folded run.
  let last: Tile | undefined = atlas.root;
  for (const [depth, step] of lineage.slice(1).entries()) {
    const place = atlas.childrenOf(lineage[depth] ?? step).indexOf(step);
    last = last && atlas.childrenOf(last)[place + copiesShown(step, presentation) - 1];
  }
  const ends = last ? nodeOf(last, mode).summary.split(", ") : [];
  return summary
    .split(", ")
    .map((part, index) => {
      const end = ends[index] !== part && /=(\d+)$/.exec(ends[index] ?? "")?.[1];
      return end ? `${part}…${end}` : part;
    })
    .join(", ");
}

/** Which port is which part of a dictionary that the model returns: `0: logits, 1: loss`. */
function keysOf({ kind, inputs }: Node): string {
  if (kind !== "output") return "";
  const keys = inputs.map((path) => /\['(.*)'\]$/.exec(path)?.[1]);
  return keys
    .flatMap((key, port) => (key && keys.length > 1 ? `${port}: ${key}` : (key ?? [])))
    .join(", ");
}

/** What a closed container holds, such as `Conv2d, ReLU` or `Block × 12`. */
function contentsOf(atlas: Atlas, tile: Tile, mode: Mode): string {
  if (nodeOf(tile, mode).family !== "container") return "";
  const side = sideOf(tile, mode);
  const groups: { caption: string; count: number; repeat: string | null }[] = [];
  for (const child of atlas.childrenOf(tile).filter((each) => isShown(each, side))) {
    const node = nodeOf(child, side);
    if (node.kind !== "layer" && node.kind !== "module") continue;
    const [caption, last] = [captionOf(node), groups.at(-1)];
    if (last?.caption === caption && !last.repeat && !node.repeat) last.count++;
    else groups.push({ caption, count: 1, repeat: node.repeat });
  }
  return groups
    .map(({ caption, count, repeat }) =>
      repeat || count > 1 ? `${caption} × ${repeat ?? count}` : caption,
    )
    .join(", ");
}
