import type { Note } from "../api/records";
import { NoteList } from "../ui/Notes";

interface Props {
  weights: { notes: Note[]; assumptions: string[] };
  onVisit: (note: Note) => void;
}

/** What keeps weights from being certain, and what they rest on. */
export function Grounds({ weights: { notes, assumptions }, onVisit }: Props) {
  return (
    <>
      {notes.length > 0 && (
        <section>
          <h2>
            Not proven <span className="count">{notes.length}</span>
          </h2>
          <NoteList notes={notes} onVisit={onVisit} />
        </section>
      )}
      {assumptions.length > 0 && (
        <section>
          <h2>Assumptions</h2>
          <ul className="muted">
            {assumptions.map((each) => (
              <li key={each}>{each}</li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
