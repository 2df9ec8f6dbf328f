import type { CaptureComparison } from "../api/records";
import { describeStep } from "../diagram/measures";
import { byteSize, compact, flopCount } from "../names";
import { OldNew } from "../ui/OldNew";

const TOTALS = [
  { name: "Parameters", key: "parameters", spell: compact },
  { name: "FLOPs", key: "flops", spell: flopCount },
  { name: "Activations", key: "activationBytes", spell: byteSize },
] as const;

const exact = (amount: number) => amount.toLocaleString("en");

export function Totals({ comparison: { before, after } }: { comparison: CaptureComparison }) {
  return (
    <section className="run-totals" aria-labelledby="totals">
      <div className="pane-head">
        <h2 id="totals">Totals</h2>
      </div>
      <dl>
        {TOTALS.map(({ name, key, spell }) => {
          const [old, now] = [before[key], after[key]];
          // A call that ended early did less, which is no saving.
          const isComparable = key === "parameters" || (before.complete && after.complete);
          return (
            <div key={key} title={[...new Set([old, now])].map(exact).join(" → ")}>
              <dt>{name}</dt>
              <dd>
                {old === now ? (
                  spell(now)
                ) : (
                  <OldNew field={{ name, before: spell(old), after: spell(now) }} />
                )}
              </dd>
              {old !== now && (
                <dd className="step muted">
                  {isComparable ? describeStep(old, now, spell) : "of a partial call"}
                </dd>
              )}
            </div>
          );
        })}
      </dl>
    </section>
  );
}
