/** The list of what differs between two captures. */

import type { Difference } from "../api/records";
import { useCommands } from "../commands/registry";
import { STATUS_LABELS } from "../diagram/face";
import { describeField, plural } from "../names";
import { FirstField, useRowButtons } from "../review/listing";
import { StatusIcon } from "../ui/Status";

export function describeDifference({ title, message, fields, calls }: Difference): string {
  const count = calls.length > 1 ? [plural(calls.length, "call")] : [];
  return [title, ...count, message, ...fields.map(describeField)].join(" · ");
}

interface Props {
  differences: Difference[];
  current: number | undefined;
  onChoose: (index: number) => void;
}

export function Differences({ differences, current, onChoose }: Props) {
  const buttonAt = useRowButtons(current, onChoose);
  useCommands(
    "Changes",
    differences.map(({ title, message }, index) => ({
      title,
      detail: message,
      run: () => onChoose(index),
    })),
  );
  return (
    <section className="changes" aria-labelledby="differences">
      <div className="pane-head">
        <h2 id="differences">Differences</h2>
        <span className="count">{differences.length}</span>
      </div>
      <ol>
        {differences.map(({ status, title, message, calls, fields }, index) => (
          <li key={index}>
            <button type="button" {...buttonAt(index)}>
              <span title={STATUS_LABELS[status]}>
                <StatusIcon status={status} />
              </span>
              <span className="change-name" title={title}>
                <strong>{title}</strong>
              </span>
              <span className="change-line muted" title={plural(calls.length, "call")}>
                {calls.length > 1 && `× ${calls.length}`}
              </span>
              <span className="change-note muted" title={message}>
                {message}
              </span>
              <FirstField fields={fields} />
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
