import { useEffect, useEffectEvent } from "react";
import type { Exploring } from "./useExploration";

/** Keeps a part of the graph's own state in the address, for a reload, a link or the way back. */
export function useRecorded(
  { search, update }: Pick<Exploring, "search" | "update">,
  name: "open" | "unfold" | "move",
  value: string | undefined,
): void {
  const record = useEffectEvent((next: string | undefined) => {
    if (next !== search[name]) update({ [name]: next });
  });
  useEffect(() => record(value), [value]);
}
