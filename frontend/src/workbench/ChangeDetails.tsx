import type { Change } from "../api/records";
import { statusLabel, UNREACHED } from "../diagram/face";
import { OldNew } from "../ui/OldNew";
import { Badge } from "../ui/Status";

export function ChangeDetails({ change }: { change: Change }) {
  const label = statusLabel(change.status, [change]);
  return (
    <div className="change-details">
      <p className="verdict-line">
        <Badge status={change.status}>{label}</Badge>{" "}
        {change.message !== label && <span>{change.message}</span>}
      </p>
      {change.reached === false && (
        <p className="muted">{UNREACHED}, so the verdict does not cover it.</p>
      )}
      {change.matchedByPlace && (
        <p className="muted">Matched by place: both sit between the same unchanged blocks.</p>
      )}
      {change.fields.length > 0 && (
        <dl>
          {change.fields.map((field) => (
            <div key={field.name}>
              <dt hidden={change.status === "unresolved" && field.name === "source"}>
                {field.name}
              </dt>
              {change.status !== "modified" && change.status !== "inputs" ? (
                <dd className="sources">
                  {field.before !== null && <del data-side="Before">{field.before}</del>}
                  {field.after !== null && <ins data-side="After">{field.after}</ins>}
                </dd>
              ) : (
                <dd>
                  <OldNew field={field} />
                </dd>
              )}
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}
