import type { Note } from "../api/records";
import { Disclosure } from "./Disclosure";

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

/** A disclosure must get out of the way of what its link leads to. */
export function closing<Value>(action: (value: Value) => void, close: () => void) {
  return (value: Value) => {
    action(value);
    close();
  };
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
