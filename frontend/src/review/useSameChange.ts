import { useEffect, useEffectEvent } from "react";
import type { Change, ModelReview } from "../api/records";

/** Outside React, since a refresh starts the page afresh. */
let lastSeen: { page: string; index: number; name: string } | undefined;

function nameOf({ status, path, within, title }: Change): string {
  return JSON.stringify([status, path, within, title]);
}

/** The address counts changes. If a refresh puts another before the current one, it follows. */
export function useSameChange(
  model: ModelReview | undefined,
  index: number | undefined,
  onMoved: (index: number) => void,
): void {
  const follow = useEffectEvent(onMoved);
  useEffect(() => {
    const names = model?.changes.map(nameOf) ?? [];
    const name = names[index ?? -1];
    if (index === undefined || name === undefined) return;
    const page = `${location.pathname} ${model?.target}`;
    const isDisplaced =
      lastSeen?.page === page && lastSeen.index === index && lastSeen.name !== name;
    const moved = isDisplaced ? names.indexOf(lastSeen?.name ?? "") : -1;
    if (moved < 0) lastSeen = { page, index, name };
    else follow(moved);
  }, [model, index]);
}
