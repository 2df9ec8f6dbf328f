import type { Field } from "../api/records";

/** An old and a new value. A dash stands for a side that has none. */
export function OldNew({ field }: { field: Field }) {
  return (
    <>
      {field.before === null ? <span className="muted">–</span> : <del>{field.before}</del>}
      <span className="arrow"> → </span>
      {field.after === null ? <span className="muted">–</span> : <ins>{field.after}</ins>}
    </>
  );
}
