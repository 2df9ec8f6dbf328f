import { ChevronDown } from "lucide-react";
import { Button, Dialog, DialogTrigger, Popover } from "react-aria-components";
import type { Note } from "../api/records";

interface Props {
  label: string;
  notes: Note[];
  /** Shows a note's line, where there is a code pane. */
  onVisit?: (note: Note) => void;
}

/** A disclosure. Being a popover, only one is open at a time, and Escape gives the focus back. */
export function Notes({ label, notes, onVisit }: Props) {
  if (notes.length === 0) return null;
  return (
    <DialogTrigger>
      <Button className="quiet-button">
        {label} <span className="count">{notes.length}</span>
        <ChevronDown size={13} aria-hidden />
      </Button>
      <Popover className="popover" placement="bottom end" offset={6} maxHeight={420}>
        <Dialog className="notes" aria-label={label}>
          {({ close }) => (
            <ul>
              {notes.map((note) => {
                const place = `${note.file}:${note.line}`;
                const visit = () => {
                  onVisit?.(note);
                  close();
                };
                return (
                  <li key={`${place}:${note.message}`}>
                    {onVisit ? (
                      <button type="button" className="source-link" onClick={visit}>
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
          )}
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}
