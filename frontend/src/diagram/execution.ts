/** What a card says of a recorded call: how it ended, and the tensors that it took and gave. */

import type { Failure, Field, Node, Port, Tile } from "../api/records";
import { dtypeLabel, shapeLabel } from "../names";
import type { Atlas } from "./atlas";
import { type Mode, nodeOf } from "./sides";

/** What went wrong on a tile. It is no change, and outlasts every mode. */
export interface Fault {
  status: "error" | "interrupted";
  label: string;
}

export const FAILED: Fault = { status: "error", label: "Failed" };
export const INTERRUPTED: Fault = { status: "interrupted", label: "Interrupted" };

export function faultOf(atlas: Atlas, tile: Tile, mode: Mode, isOpen: boolean): Fault | null {
  const error = (label: string): Fault => ({ status: "error", label });
  const status = nodeOf(tile, mode).execution?.status;
  if (atlas.mismatchAt(tile)) return error("Mismatch");
  if (status === "failed") return FAILED;
  if (!isOpen && atlas.holdsMismatch(tile)) return error("Mismatch inside");
  if (!isOpen && atlas.failureWithin(tile, mode)) return error("Failed inside");
  return status === "interrupted" ? INTERRUPTED : null;
}

export function describeFailure({ type, message }: Failure): string {
  return message ? `${type}: ${message}` : type;
}

export interface ShownField extends Field {
  /** Set if its new value is a call's failure, which must not look like an addition. */
  isNewFault?: boolean;
}

/** Whether the model caught a tile's error: a call around it still returned. */
export function isCaught(atlas: Atlas, tile: Tile, mode: Mode): boolean {
  return atlas.ancestors(tile).some((frame) => {
    const { execution } = nodeOf(frame, mode);
    return execution?.status === "ran" && execution.calls > 0;
  });
}

/** Such as `call 2 of 3`, for a module that was called more than once. */
export function callOf({ execution }: Node): string | null {
  return execution && execution.calls > 1 ? `call ${execution.call} of ${execution.calls}` : null;
}

export interface TensorRow {
  /** Such as `IN 0` or `OUT`. */
  label: string;
  shape: string;
  dtype: string;
  /** The full argument path. */
  path: string;
}

export function rowLabel(way: "IN" | "OUT", index: number, count: number): string {
  return count > 1 ? `${way} ${index}` : way;
}

export function tensorsOf(node: Node): { taken: TensorRow[]; given: TensorRow[] } {
  const rows = (way: "IN" | "OUT", ports: Port[]) =>
    ports.map(({ name, shape, dtype }, index) => ({
      label: rowLabel(way, index, ports.length),
      shape: shapeLabel(shape),
      dtype: dtypeLabel(dtype),
      path: name,
    }));
  const { kind, execution, outputs, inputs } = node;
  if (!execution) return { taken: [], given: [] };
  if (kind !== "output") {
    return { taken: rows("IN", execution.operands), given: rows("OUT", outputs) };
  }
  // What the model gives is what this card takes.
  const returned = outputs.map((port, index) => ({ ...port, name: inputs[index] ?? port.name }));
  return { taken: rows("IN", returned), given: [] };
}

const MOST_ROWS = 4;

/**
 * The rows that a card has room for. The inspector has them all. The model's usual dtype would be on
 * nearly every row, so it is only on its inputs and outputs, and on cards that have another too.
 */
export function cardRows(node: Node, usualDtype: string | undefined): TensorRow[] {
  const { taken, given } = tensorsOf(node);
  const isBoundary = node.kind === "input" || node.kind === "output";
  const isUsual = !isBoundary && [...taken, ...given].every(({ dtype }) => dtype === usualDtype);
  return [taken, given].flatMap((all) => {
    const rows = isUsual ? all.map((row) => ({ ...row, dtype: "" })) : all;
    if (rows.length <= MOST_ROWS) return rows;
    const more = `and ${rows.length - MOST_ROWS + 1} more`;
    return [...rows.slice(0, MOST_ROWS - 1), { label: "", shape: "", dtype: more, path: "" }];
  });
}
