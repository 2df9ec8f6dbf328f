import { useState } from "react";
import { plural } from "../names";

export interface KeyRow {
  key: string;
  shape: string;
  renamedTo?: string | null;
  count: number;
}

export function countKeys(rows: KeyRow[]): number {
  return rows.reduce((sum, row) => sum + row.count, 0);
}

interface Props {
  label: string;
  rows: KeyRow[];
  /** How many rows to begin with. */
  first: number;
}

const MORE_ROWS = 500;

export function KeyRows({ label, rows, first }: Props) {
  const [shown, setShown] = useState(first);
  return (
    <>
      <ul className="keys" aria-label={label}>
        {rows.slice(0, shown).map(({ key, shape, renamedTo }) => (
          <li key={key}>
            <span>
              {key} {renamedTo && <span className="new-key">→ {renamedTo}</span>}
            </span>{" "}
            <span className="muted">{shape}</span>
          </li>
        ))}
      </ul>
      {rows.length > shown && (
        <button type="button" className="text-link" onClick={() => setShown(shown + MORE_ROWS)}>
          Show {plural(countKeys(rows.slice(shown, shown + MORE_ROWS)), "more key")}
        </button>
      )}
    </>
  );
}
