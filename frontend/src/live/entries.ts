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
  return ({ base, head, call, isCallGiven }: HistoryEntry) => ({
    ...reviewLink(project, base, head, { model, call: (isCallGiven && call) || undefined }),
    state: { origin: { ...search, live: id } },
  });
}

/** Such as `+1.2M`. Nothing unless both counts are proven, and differ. */
export function growthOf({ parameters, parametersBefore }: HistoryEntry): string | undefined {
  if (parameters === null || parametersBefore === null) return undefined;
  const growth = parameters - parametersBefore;
  return growth === 0 ? undefined : `${growth > 0 ? "+" : "−"}${compact(Math.abs(growth))}`;
}
