/** The inside of one frame as a problem of its own, which names nothing outside it. */

import type { Point, Size } from "./types";

export interface Member extends Size {
  /** An open frame takes and gives values at gates: their distances from its left edge. */
  entries: number[];
  exits: number[];
}

/** A member by index, or with `member: null` the enclosing frame. A card's only gates are its outlets. */
export interface End {
  member: number | null;
  gate: number | null;
}

export interface Leg {
  from: End;
  to: End;
  port: number;
  sides: number;
}

export interface Flow {
  members: Member[];
  legs: Leg[];
}

export interface FlowWire {
  points: Point[];
  legs: number[];
  arrives: boolean;
}

export interface FlowLayout extends Size {
  /** By member index. Members that no leg touches are left out. */
  positions: Map<number, Point>;
  /** The x of each of the frame's own gates. */
  entries: number[];
  exits: number[];
  wires: FlowWire[];
}
