import { TriangleAlert } from "lucide-react";
import type { CaptureComparison } from "../api/records";
import { OldNew } from "../ui/OldNew";

/** What makes two runs differ apart from their code. It comes before any difference. */
export function Conditions({ comparison }: { comparison: CaptureComparison }) {
  const { conditions, before, after } = comparison;
  const partial = [before.complete ? [] : "first", after.complete ? [] : "second"].flat();
  if (conditions.length + partial.length === 0) return null;
  return (
    <section className="bar run-conditions" aria-label="How the runs differ">
      <TriangleAlert size={14} aria-hidden />
      {conditions.length > 0 && <strong>Not recorded alike</strong>}
      {conditions.map((field) => (
        <span key={field.name}>
          <span className="muted">{field.name} </span>
          <code>
            <OldNew field={field} />
          </code>
        </span>
      ))}
      {partial.map((which) => (
        <span key={which}>The {which} call did not return, so its capture is partial.</span>
      ))}
    </section>
  );
}
