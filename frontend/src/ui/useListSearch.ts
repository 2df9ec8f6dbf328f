import { useRef, useState } from "react";
import { useCommands } from "../commands/registry";
import { useView } from "../useView";

/** The props of a page's own `Search`. Its text is kept in the address, and `/` gives it the focus. */
export function useListSearch(label: string) {
  const { search, update } = useView();
  // The address follows a moment later, which would move the caret if the field waited for it.
  const [typed, setTyped] = useState<string>();
  const ref = useRef<HTMLDivElement>(null);
  const focus = () => ref.current?.querySelector("input")?.focus();
  useCommands("Page", [{ title: label, keys: ["/"], run: focus }]);
  return {
    ref,
    label,
    value: typed ?? search.q ?? "",
    onChange(next: string) {
      setTyped(next);
      update({ q: next || undefined });
    },
    onBlur: () => setTyped(undefined),
  };
}
