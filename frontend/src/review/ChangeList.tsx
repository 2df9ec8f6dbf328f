import { useEffect, useRef } from "react";
import type { ModelReview } from "../api/records";
import type { Atlas } from "../diagram/atlas";
import { statusLabel } from "../diagram/face";
import { OldNew } from "../ui/OldNew";
import { StatusIcon } from "../ui/Status";
import { quotedFields, scopeOf } from "./wording";

interface Props {
  model: ModelReview;
  atlas: Atlas | null;
  current: number | undefined;
  onChoose: (index: number) => void;
}

export function ChangeList({ model, atlas, current, onChoose }: Props) {
  const chosen = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (current !== undefined) chosen.current?.scrollIntoView({ block: "nearest" });
  }, [current]);
  if (model.changes.length === 0) return null;
  return (
    <section className="changes" aria-labelledby="changes">
      <div className="pane-head">
        <h2 id="changes">Changes</h2>
        <span className="count">{model.changes.length}</span>
      </div>
      <ol>
        {model.changes.map((change, index) => {
          const [field, ...others] = quotedFields(change);
          const scope = scopeOf(atlas, change, index);
          return (
            <li key={index}>
              <button
                ref={index === current ? chosen : undefined}
                type="button"
                className="change"
                aria-current={index === current || undefined}
                onClick={() => onChoose(index)}
              >
                <span title={statusLabel(change.status, [change])}>
                  <StatusIcon status={change.status} />
                </span>
                <span className="change-name" title={change.path || change.title}>
                  <strong>{change.title}</strong> {scope && <span className="muted">{scope}</span>}
                </span>
                <span className="change-note muted">{change.message}</span>
                {field && (
                  <code className="change-note">
                    <span className="muted">{field.name} </span>
                    <OldNew field={field} />
                    {others.length > 0 && <span className="muted"> +{others.length}</span>}
                  </code>
                )}
              </button>
            </li>
          );
        })}
      </ol>
    </section>
  );
}
