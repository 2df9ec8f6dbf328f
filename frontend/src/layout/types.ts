/** What the layout is asked and what it answers. Plain data, since it crosses to a worker. */

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Point, Size {}

/** A card, or an open frame, whose size is then that of its header. */
export interface Box extends Size {
  id: string;
  parent: string | null;
  open: boolean;
  /** How many places a card's lines leave it at, if they do not all leave in the middle. */
  outlets?: number;
}

export interface Connection {
  source: string;
  outlet?: number;
  target: string;
  /** Connections with the same source, target and port share one arrow. */
  port: number;
  /** A bit for each revision that has it. Lines that are drawn differently get their own tracks. */
  sides: number;
}

/** How far the reader has moved boxes from their own places, the latest last. */
export type Moves = ReadonlyMap<string, Point>;

export interface Problem {
  /** The root first, a frame before what it holds, siblings in evaluation order. */
  boxes: Box[];
  connections: Connection[];
  moves?: Moves;
}

/** A stretch of line inside one frame, shared by every connection that runs along it. */
export interface Wire {
  /** Joined by straight lines with round corners, or by an S-curve where both x and y change. */
  points: Point[];
  /** Indexes into the problem's connections. */
  connections: number[];
  /** Whether it ends at its target, rather than at a fork or the edge of a frame. */
  arrives: boolean;
}

/** The boxes of a frame that nothing connects to, packed beside its flow. */
export interface Shelf extends Rect {
  boxes: string[];
}

export interface Layout {
  rects: Map<string, Rect>;
  wires: Wire[];
  shelves: Shelf[];
  /** For an open frame, how far from its left edge its first value comes in. */
  spines: Map<string, number>;
  /** The moves as they were carried out, after making way for other boxes. */
  moved: Map<string, Point>;
}
