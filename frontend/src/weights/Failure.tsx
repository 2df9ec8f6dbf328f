import type { Note } from "../api/records";
import { placeLabel } from "../names";

/** Where a constructor raises, and what. */
export function Failure({ note, onVisit }: { note: Note; onVisit: (note: Note) => void }) {
  return (
    <p className="failure">
      <button type="button" className="source-link" title={note.file} onClick={() => onVisit(note)}>
        {placeLabel(note)}
      </button>{" "}
      <span title={note.message}>{note.message}</span>
    </p>
  );
}
