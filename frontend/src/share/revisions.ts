import { revisionLabel, withoutDigest } from "../names";

/** What a link is frozen at, without the digests: `3adf61e → db16610`, or one revision. */
export function sharedRevisions({ base, head }: { base: string | null; head: string }): string {
  const sides = base ? [base, head] : [head];
  return sides.map((exact) => revisionLabel(withoutDigest(exact))).join(" → ");
}
