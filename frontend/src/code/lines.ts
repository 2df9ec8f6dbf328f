/** Which lines differ between two versions of a file. */

import { diff } from "@codemirror/merge";
import { ensure, groupBy } from "../collections";

/** Old lines up to `oldEnd` give way to the new lines from `newStart` to `newEnd`. */
export interface Hunk {
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

type Anchor = [oldLine: number, newLine: number];

const FIRST_SURROGATE = 0xd800;

/**
 * Lines that occur once on each side are paired first. Models repeat themselves, and the shortest
 * diff alone would match one class's `super().__init__()` with that of a new neighbour.
 */
export function diffLines(old: string[], current: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let [oldStart, newStart] = [0, 0];
  const anchors: Anchor[] = [...findAnchors(old, current), [old.length, current.length]];
  for (const [oldEnd, newEnd] of anchors) {
    for (const change of diffBetween(
      old.slice(oldStart, oldEnd),
      current.slice(newStart, newEnd),
    )) {
      hunks.push({
        oldEnd: oldStart + change.toA,
        newStart: newStart + change.fromB,
        newEnd: newStart + change.toB,
      });
    }
    [oldStart, newStart] = [oldEnd + 1, newEnd + 1];
  }
  return hunks;
}

/** The longest run of unique lines that are in the same order on both sides. */
function findAnchors(old: string[], current: string[]): Anchor[] {
  const [inOld, inNew] = [old, current].map((lines) => groupBy(lines.keys(), (at) => lines[at]));
  type Run = { anchor: Anchor; previous: Run | undefined };
  /** For each length, the run that ends earliest on the new side. */
  const runs: Run[] = [];
  old.forEach((text, oldLine) => {
    const [newLine, another] = inNew?.get(text) ?? [];
    if (newLine === undefined || another !== undefined || inOld?.get(text)?.length !== 1) return;
    const shorter = runs.findLastIndex(({ anchor }) => anchor[1] < newLine);
    runs[shorter + 1] = { anchor: [oldLine, newLine], previous: runs[shorter] };
  });
  const anchors: Anchor[] = [];
  for (let run = runs.at(-1); run; run = run.previous) anchors.push(run.anchor);
  return anchors.reverse();
}

/** The library compares characters, so each distinct line is spelled as one. */
function diffBetween(old: string[], current: string[]) {
  const codes = new Map<string, string>();
  const spell = (lines: string[]) =>
    lines.map((line) => ensure(codes, line, () => String.fromCharCode(codes.size))).join("");
  const [oldCodes, newCodes] = [spell(old), spell(current)];
  if (codes.size > FIRST_SURROGATE) return [{ toA: old.length, fromB: 0, toB: current.length }];
  return diff(oldCodes, newCodes, { scanLimit: 5000 });
}
