/**
 * Two versions of a file as one run of rows.
 *
 * CodeMirror's own unified view shows removed lines as widgets. Here they are real lines, so that
 * the cursor can stand in one, and a span of the old side can be marked.
 */

import { presentableDiff } from "@codemirror/merge";
import type { Side } from "../diagram/sides";
import { diffLines } from "./lines";

export interface Row {
  text: string;
  /** Its line number on each side that has it. */
  before: number | null;
  after: number | null;
  /** The parts of a rewritten line that differ. */
  edits: [from: number, to: number][];
}

export interface Unified {
  rows: Row[];
  /** The first row of each run of changed rows. */
  hunks: number[];
  /** For each side, the row of each line. */
  rowOfLine: Record<Side, Map<number, number>>;
}

/** Beyond this share of a rewritten block, marking the words that differ is only noise. */
const MOST_EDITED = 0.45;
const LONGEST_MARKED = 20_000;

/** Null stands for a side that lacks the file. */
export function unify(before: string | null, after: string | null): Unified {
  const [old, current] = [splitLines(before), splitLines(after)];
  const rows: Row[] = [];
  const hunks: number[] = [];
  let [oldLine, newLine] = [0, 0];
  const keepUpTo = (end: number) => {
    for (const text of current.slice(newLine, end)) {
      rows.push({ text, before: ++oldLine, after: ++newLine, edits: [] });
    }
  };
  for (const { oldEnd, newStart, newEnd } of diffLines(old, current)) {
    keepUpTo(newStart);
    hunks.push(rows.length);
    const removed = old
      .slice(oldLine, oldEnd)
      .map((text): Row => ({ text, before: ++oldLine, after: null, edits: [] }));
    const added = current
      .slice(newLine, newEnd)
      .map((text): Row => ({ text, before: null, after: ++newLine, edits: [] }));
    if (removed.length > 0 && added.length > 0) markEdits(removed, added);
    for (const row of [...removed, ...added]) rows.push(row);
  }
  keepUpTo(current.length);

  const index = (side: Side) =>
    new Map(rows.flatMap((row, at) => (row[side] === null ? [] : [[row[side], at] as const])));
  return { rows, hunks, rowOfLine: { before: index("before"), after: index("after") } };
}

export function isChanged(row: Row | undefined): boolean {
  return row?.before === null || row?.after === null;
}

function splitLines(text: string | null): string[] {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}

function markEdits(removed: Row[], added: Row[]): void {
  const [old, current] = [removed, added].map((rows) => rows.map((row) => row.text).join("\n"));
  if (!old || !current || old.length + current.length > LONGEST_MARKED) return;
  const changes = presentableDiff(old, current, { scanLimit: 500 });
  const edited = changes.reduce(
    (sum, each) => sum + each.toA - each.fromA + each.toB - each.fromB,
    0,
  );
  if (edited > MOST_EDITED * (old.length + current.length)) return;
  for (const { fromA, toA, fromB, toB } of changes) {
    mark(removed, fromA, toA);
    mark(added, fromB, toB);
  }
}

function mark(rows: Row[], from: number, to: number): void {
  let start = 0;
  for (const row of rows) {
    const indent = row.text.length - row.text.trimStart().length;
    const [first, last] = [Math.max(from - start, indent), Math.min(to - start, row.text.length)];
    const isWholeLine = first === indent && last === row.text.length;
    if (first < last && !isWholeLine) row.edits.push([first, last]);
    start += row.text.length + 1;
  }
}

/** Spans count code points, and JavaScript counts UTF-16 units. */
export function offsetOfColumn(text: string, column: number): number {
  return [...text].slice(0, column).join("").length;
}

export function columnOfOffset(text: string, offset: number): number {
  return [...text.slice(0, offset)].length;
}
