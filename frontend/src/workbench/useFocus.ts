import { useMemo, useState } from "react";
import type { ViewSearch } from "../address";
import type { Note, Span } from "../api/records";
import type { Selection } from "../diagram/selection";
import type { Place } from "../diagram/sides";

export type Focus = ReturnType<typeof useFocus>;

/** What the reader is looking at. All of it but an excursion is kept in the address. */
export function useFocus(search: ViewSearch, update: (patch: ViewSearch) => void, changes = 0) {
  const [requests, setRequests] = useState(0);
  const change = changes > 0 ? Math.min(search.change ?? 1, changes) - 1 : undefined;
  // A new object for each request, so that choosing a change again brings it back into view.
  const selection: Selection = useMemo(
    () => ({ change, tile: search.tile, requests }),
    [change, search.tile, requests],
  );
  /** A place that a link led to, shown until the selection moves on. */
  const [excursion, setExcursion] = useState<{ place: Place; from: Selection }>();

  function visit(place: Place) {
    setExcursion({ place, from: selection });
    update({ file: place.span.file, code: undefined });
  }

  return {
    search,
    update,
    selection,
    excursion: excursion?.from === selection ? excursion.place : undefined,
    file: search.file,
    showsCode: search.code !== "hidden",
    /** The code pane follows to the selection's file, unless told to stay in one. */
    select(next: Selection, file?: string) {
      if (next.change === change && next.tile === search.tile) setRequests(requests + 1);
      update({
        change: next.change === undefined ? undefined : next.change + 1,
        tile: next.tile,
        file,
      });
    },
    openFile: (file: string) => update({ file, code: undefined }),
    visit,
    visitNote: (note: Note) => visit({ side: note.old ? "before" : "after", span: lineOf(note) }),
    visitOldNote: (note: Note) => visit({ side: "before", span: lineOf(note) }),
  };
}

function lineOf({ file, line }: Note): Span {
  return { file, line, column: 0, endLine: line, endColumn: 0 };
}
