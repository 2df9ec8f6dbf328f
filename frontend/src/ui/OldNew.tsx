import type { ShownField } from "../diagram/execution";
import { UNSET } from "../names";

export function OldNew({ field }: { field: ShownField }) {
  return (
    <>
      {field.before === null ? <Unset /> : <del>{field.before}</del>}
      <span className="arrow"> → </span>
      {field.after === null ? (
        <Unset />
      ) : (
        <ins data-fault={field.isNewFault || undefined}>{field.after}</ins>
      )}
    </>
  );
}

export function Unset() {
  return <span className="unset">{UNSET}</span>;
}
