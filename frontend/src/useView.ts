import { useNavigate, useSearch } from "@tanstack/react-router";
import { forNewSubject, type ViewSearch } from "./address";

/** The state of the page, which lives in its address. */
export function useView() {
  const search: ViewSearch = useSearch({ from: "__root__" });
  const navigate = useNavigate();
  const go = (next: (current: ViewSearch) => ViewSearch, replace: boolean) =>
    void navigate({ to: ".", search: next, state: ({ origin }) => ({ origin }), replace });
  return {
    search,
    /** A small move. It replaces the history entry, so that Back leaves the page. */
    update: (patch: ViewSearch) => go((current) => ({ ...current, ...patch }), true),
    /** As `update`, for a move that depends on those still under way. */
    revise: (next: (current: ViewSearch) => ViewSearch) => go(next, true),
    /** Another model, call or revision, with a history entry of its own. */
    open: (patch: ViewSearch) => go((current) => forNewSubject(current, patch), false),
    toggle: (pane: "code" | "sidebar") =>
      go((current) => ({ ...current, [pane]: current[pane] ? undefined : "hidden" }), true),
  };
}
