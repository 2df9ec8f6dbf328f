/** The query string of every page. Whatever is missing or malformed takes its default. */

import { parsePullNumber } from "./hosts/forges";

const OVERLAYS = ["parameters", "flops", "activations"] as const;

export interface ViewSearch {
  model?: string;
  rev?: string;
  /** Builds the model, for its weights. */
  call?: string;
  /** The arguments of `forward` to infer shapes for. */
  inputs?: string;
  /** The capture that a review lies on, or `none`. In a list of them, those that are chosen. */
  capture?: string;
  /** Diff is the default. */
  mode?: "before" | "after";
  /** Counted from 1, as on screen. */
  change?: number;
  tile?: string;
  /** The frames that are open and the runs that are unfolded, as diagram/subset.ts writes them. */
  open?: string;
  unfold?: string;
  /** The cards that were dragged, as diagram/moves.ts writes them. */
  move?: string;
  /** On a live graph, set while those three are the reader's own: the team's version they left. */
  arranged?: string;
  trace?: "up" | "down" | "both";
  overlay?: (typeof OVERLAYS)[number];
  guards?: "all";
  file?: string;
  code?: "hidden";
  sidebar?: "hidden";
  /** The search among a project's models or captures. */
  q?: string;
  /** The state of the pull requests that a project lists. Open is the default. */
  pulls?: string;
  /** The number of the pull request that a review is of. */
  pull?: number;
  /** A pull request on its forge. */
  url?: string;
}

export function readSearch(raw: Record<string, unknown>): ViewSearch {
  const text = (name: string) => (typeof raw[name] === "string" && raw[name]) || undefined;
  const change = Number(raw.change);
  return {
    model: text("model"),
    rev: text("rev"),
    call: text("call"),
    inputs: text("inputs"),
    capture: text("capture"),
    mode: raw.mode === "before" || raw.mode === "after" ? raw.mode : undefined,
    change: Number.isInteger(change) && change > 0 ? change : undefined,
    tile: text("tile"),
    open: text("open"),
    unfold: text("unfold"),
    move: text("move"),
    arranged: text("arranged")?.match(/^\d{1,9}$/)?.[0],
    trace: (["up", "down", "both"] as const).find((each) => each === raw.trace),
    overlay: OVERLAYS.find((each) => each === raw.overlay),
    guards: raw.guards === "all" ? "all" : undefined,
    file: text("file"),
    code: raw.code === "hidden" ? "hidden" : undefined,
    sidebar: raw.sidebar === "hidden" ? "hidden" : undefined,
    q: text("q"),
    pulls: text("pulls"),
    pull: parsePullNumber(String(raw.pull)),
    url: text("url"),
  };
}

/** Clears the parameters that hold ids of tiles, which mean something else in another graph. */
export const NO_TILES = {
  tile: undefined,
  open: undefined,
  unfold: undefined,
  move: undefined,
  trace: undefined,
};

/** How the reader likes to look carries over to another graph. What they looked at does not. */
export function forNewSubject(search: ViewSearch, patch: ViewSearch): ViewSearch {
  // Tiles have the same names at another revision of one model.
  const isRevised = Object.keys(patch).every((name) => name === "rev");
  return {
    ...search,
    ...(isRevised ? {} : NO_TILES),
    change: undefined,
    file: undefined,
    ...patch,
  };
}

// The router's own codec reads values as JSON, which would turn the revision 1234e56 into a number.
export function parseSearch(query: string): Record<string, string> {
  return Object.fromEntries(new URLSearchParams(query));
}

export function stringifySearch(search: Record<string, unknown>): string {
  const pairs = Object.entries(search)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [name, String(value)]);
  // Slashes and colons are legal in a query, and leave a target readable.
  const query = String(new URLSearchParams(pairs)).replace(/%2F|%3A/g, decodeURIComponent);
  return query && `?${query}`;
}
