import type { Field } from "../api/records";
import { isNewFault } from "../diagram/execution";
import { UNSET } from "../names";

export function OldNew({ field }: { field: Field }) {
  return (
    <>
      {field.before === null ? <Unset /> : <del>{field.before}</del>}
      <span className="arrow"> → </span>
      {field.after === null ? (
        <Unset />
      ) : (
        <ins data-fault={isNewFault(field) || undefined}>{field.after}</ins>
      )}
    </>
  );
}

export function Unset() {
  return <span className="unset">{UNSET}</span>;
}
