/** How revisions, targets and numbers are spelled, in addresses and for people. */

import type { Field } from "./api/records";
import { clamp } from "./collections";

export const WORKTREE = "WORKTREE";
export const INDEX = "INDEX";
export const EMPTY = "EMPTY";
/** Before a branch: the commit where HEAD left it. Before `A..B`: where B left A. */
export const MERGE_BASE = "MERGE_BASE:";

/** Stands for the side that has no such field. `None` would be a value. */
export const UNSET = "unset";

const REVISION_WORDS = new Map([
  [WORKTREE, "Working tree"],
  [INDEX, "Index"],
  [EMPTY, "Empty tree"],
]);

export function mergeBase(trunk: string, branch: string): string {
  return `${MERGE_BASE}${trunk}..${branch}`;
}

export function isUncommitted(revision: string): boolean {
  return revision === WORKTREE || revision === INDEX;
}

/** Whether the revision may come to name other files. */
export function canMove(revision: string): boolean {
  return revision !== EMPTY && !/^[0-9a-f]{40}$/.test(revision);
}

/** The revision that names the very files that an answer was about, whatever was edited since. */
export function exactly(revision: string, digest: string): string {
  return `${revision}@${digest}`;
}

/** Undoes `exactly`. */
export function withoutDigest(revision: string): string {
  return revision.replace(/@[0-9a-f]+$/, "");
}

export function revisionLabel(revision: string): string {
  if (revision.startsWith(MERGE_BASE))
    return `Merge base with ${revision.slice(MERGE_BASE.length).split("..")[0]}`;
  return REVISION_WORDS.get(revision) ?? revision.replace(/^([0-9a-f]{7})[0-9a-f]{33}/, "$1");
}

/** Git allows no `..` in a ref's name, so the first three dots are the separator. */
export function parseRange(range: string): { base: string; head: string } | null {
  const [, base, head] = /^(.+?)\.\.\.(.+)$/.exec(range) ?? [];
  return base && head ? { base, head } : null;
}

/** The arguments of a configured target may hold colons too. */
export function splitTarget(target: string): { file: string; name: string } {
  const [, file, name] = /^(.*?\.py):(.+)$/s.exec(target) ?? [];
  return { file: file ?? "", name: name ?? target };
}

export function describeField({ name, before, after }: Field): string {
  return `${name}: ${before ?? UNSET} → ${after ?? UNSET}`;
}

/** The most letters that stay before the difference in a long value. */
const LEAD = 12;
const SHORT_VALUE = 32;

/** For a place that cuts long values: without the start that they share, which would fill it. */
export function fromDifference<Shown extends Field>(field: Shown): Shown {
  const { before, after } = field;
  if (!before || !after || before === after) return field;
  if (Math.max(before.length, after.length) <= SHORT_VALUE) return field;
  const [old, now] = [[...before], [...after]];
  const differing = old.findIndex((letter, index) => letter !== now[index]);
  const shared = old.slice(0, differing < 0 ? undefined : differing);
  const earliest = shared.length - LEAD;
  if (earliest <= LEAD) return field;
  const start = Math.max(earliest, shared.indexOf(" ", earliest) + 1);
  const rest = (letters: string[]) => `…${letters.slice(start).join("")}`;
  return { ...field, before: rest(old), after: rest(now) };
}

/** A path with its unknown indices spelled as the cards spell them: `blocks[i][j].mlp`. */
export function pathLabel(path: string): string {
  return path.replace(/(\.\*)+(?=\.|$)/g, (stars) =>
    Array.from({ length: stars.length / 2 }, (_, depth) => `[${"ijkl"[depth] ?? "…"}]`).join(""),
  );
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Such as `model.py:12`. */
export function placeLabel({ file, line }: { file: string; line: number }): string {
  return `${baseName(file)}:${line}`;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** Exact while that is short, else such as `7.09M`. */
export function compact(count: number): string {
  return count < 10_000 ? count.toLocaleString("en") : COMPACT.format(count);
}

export function roughly(count: number, noun: string): string {
  return `${compact(count)} ${noun}${count === 1 ? "" : "s"}`;
}

const SIGNIFICANT = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** In powers of a thousand, such as `4.09 GFLOPs`. */
function metric(amount: number, unit: string): string {
  const rounded = Number(amount.toPrecision(3));
  const power = clamp(Math.floor(Math.log10(rounded) / 3), 0, 6);
  return `${SIGNIFICANT.format(rounded / 1000 ** power)} ${" kMGTPE"[power]?.trim()}${unit}`;
}

export function flopCount(count: number): string {
  return metric(count, "FLOPs");
}

export function byteSize(bytes: number): string {
  return metric(bytes, "B");
}

export function dtypeLabel(dtype: string): string {
  return dtype.replace("torch.", "");
}

/** A capture has -1 for a size that is ragged, or that depends on values it did not have. */
export function shapeLabel(shape: number[]): string {
  return `[${shape.map((size) => (size < 0 ? "?" : size)).join(", ")}]`;
}
