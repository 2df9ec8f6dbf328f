/** How revisions, targets and numbers are spelled, in addresses and for people. */

import type { Field } from "./api/records";

export const WORKTREE = "WORKTREE";
export const EMPTY = "EMPTY";

/** Stands for the side that has no such field. `None` would be a value. */
export const UNSET = "unset";

const REVISION_WORDS = new Map([
  [WORKTREE, "Working tree"],
  ["INDEX", "Index"],
  [EMPTY, "Empty tree"],
]);

export function revisionLabel(revision: string): string {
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

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function matchesWords(text: string, query: string): boolean {
  const lower = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}
