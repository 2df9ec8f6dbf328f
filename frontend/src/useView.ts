import { useNavigate, useSearch } from "@tanstack/react-router";
import type { ViewSearch } from "./address";

/** The state of the page, which lives in its address. */
export function useView() {
  const search: ViewSearch = useSearch({ from: "__root__" });
  const navigate = useNavigate();
  return {
    search,
    /** A small move. It replaces the history entry, so that Back leaves the page. */
    update: (patch: ViewSearch) =>
      void navigate({
        to: ".",
        search: (current: ViewSearch) => ({ ...current, ...patch }),
        replace: true,
      }),
    /** A new subject, with a history entry of its own. */
    open: (next: ViewSearch) => void navigate({ to: ".", search: next }),
  };
}
