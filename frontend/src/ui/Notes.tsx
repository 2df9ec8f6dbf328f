import type { Note } from "../api/records";
import { closing, Disclosure } from "./Disclosure";

interface ListProps {
  notes: Note[];
  /** Shows a note's line, where there is a code pane. */
  onVisit?: (note: Note) => void;
}

export function Notes({ label, notes, onVisit }: ListProps & { label: string }) {
  if (notes.length === 0) return null;
  return (
    <Disclosure
      label={label}
      summary={
        <>
          {label} <span className="count">{notes.length}</span>
        </>
      }
      panelClass="notes"
      maxHeight={420}
    >
      {(close) => <NoteList notes={notes} onVisit={onVisit && closing(onVisit, close)} />}
    </Disclosure>
  );
}

export function NoteList({ notes, onVisit }: ListProps) {
  return (
    <ul className="note-list">
      {notes.map((note) => {
        const place = `${note.file}:${note.line}${note.old ? " (old)" : ""}`;
        return (
          <li key={`${place}:${note.message}`}>
            {onVisit ? (
              <button type="button" className="source-link" onClick={() => onVisit(note)}>
                {place}
              </button>
            ) : (
              <code className="muted">{place}</code>
            )}
            <p>{note.message}</p>
          </li>
        );
      })}
    </ul>
  );
}
