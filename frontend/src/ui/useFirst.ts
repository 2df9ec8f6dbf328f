import { useState } from "react";

/** The start of a long list. Each request for more shows four times as much. */
export function useFirst<Item>(items: Item[], first: number) {
  const [limit, setLimit] = useState(first);
  // A button to show one more item would take the room of that item.
  const shown = items.length > limit + 1 ? items.slice(0, limit) : items;
  return { shown, left: items.length - shown.length, showMore: () => setLimit(limit * 4) };
}
