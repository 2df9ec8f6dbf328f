import { type RefObject, useEffect, useEffectEvent } from "react";
import type { Change, ModelReview } from "../api/records";
import { useView } from "../useView";

/** The change that was last on show. Its owner must outlast a refresh. */
export type Bookmark = RefObject<{ page: string; index: number; name: string } | null>;

function nameOf({ status, path, within, title }: Change): string {
  return JSON.stringify([status, path, within, title]);
}

/** The address counts changes. If a refresh puts another before the current one, it follows. */
export function useSameChange(
  bookmark: Bookmark,
  model: ModelReview | undefined,
  index: number | undefined,
  onMoved: (index: number) => void,
): void {
  const follow = useEffectEvent(onMoved);
  // A pull request's Refresh leads to another address.
  const { pull } = useView().search;
  useEffect(() => {
    const names = model?.changes.map(nameOf) ?? [];
    const name = names[index ?? -1];
    if (index === undefined || name === undefined) return;
    const page = `${pull ?? location.pathname} ${model?.target}`;
    const lastSeen = bookmark.current;
    const isDisplaced =
      lastSeen?.page === page && lastSeen.index === index && lastSeen.name !== name;
    const moved = isDisplaced ? names.indexOf(lastSeen.name) : -1;
    if (moved < 0) bookmark.current = { page, index, name };
    else follow(moved);
  }, [bookmark, model, index, pull]);
}
