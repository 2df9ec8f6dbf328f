/** What the history, the plot and the toolbar all say of an entry. */

import type { HistoryEntry, LiveGraph } from "../api/live";
import type { Status } from "../api/records";
import { reviewLink } from "../links";
import { compact } from "../names";
import { useView } from "../useView";

export const MARKS: Record<HistoryEntry["kind"], { status?: Status; label: string }> = {
  CHANGED: { status: "modified", label: "Changed" },
  UNRESOLVED: { status: "unresolved", label: "Unresolved" },
  ADDED: { status: "added", label: "Added" },
  REMOVED: { status: "removed", label: "Removed" },
  UNREADABLE: { label: "Unreadable" },
  RESTORED: { label: "Readable again" },
  JUMP: { label: "Branch moved" },
};

export type ReviewOf = ReturnType<typeof useReviewOf>;

/** The link to an entry's review. Closing that returns to this page as it is now. */
export function useReviewOf(project: string, { id, model }: LiveGraph) {
  const { search } = useView();
  return ({ base, head, call, isCallGiven, kind, commit }: HistoryEntry) => ({
    ...reviewLink(project, base, head, { model, call: (isCallGiven && call) || undefined }),
    state: {
      origin: { ...search, live: id, title: kind === "JUMP" ? MARKS.JUMP.label : commit.title },
    },
  });
}

/** Such as `+1.2M`. Nothing unless both counts are proven, and differ. */
export function growthOf({ parameters, parametersBefore }: HistoryEntry): string | undefined {
  if (parameters === null || parametersBefore === null) return undefined;
  const growth = parameters - parametersBefore;
  return growth === 0 ? undefined : `${growth > 0 ? "+" : "−"}${compact(Math.abs(growth))}`;
}

/** An edit of which nothing is proven. In a large library, most entries are such. */
export function isDoubt(entry: HistoryEntry): boolean {
  const { kind, revision, checkpoint } = entry;
  const touchesWeights = growthOf(entry) || checkpoint === "FAILS" || checkpoint === "DIFFERS";
  return kind === "UNRESOLVED" && revision === null && !touchesWeights;
}

/** A forge's title for a merge has its only news at the end, where a narrow list cuts it. */
export function shortTitle(title: string): string {
  return title.replace(/^Merge pull request (#\d+) from /, "$1 ") || "No message";
}
