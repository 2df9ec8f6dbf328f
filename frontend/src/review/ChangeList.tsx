import type { Change, ModelReview } from "../api/records";
import type { Revisions } from "../code/CodePane";
import { useCommands } from "../commands/registry";
import type { Atlas } from "../diagram/atlas";
import { NOT_LOCATED, statusLabel, UNREACHED } from "../diagram/face";
import { placeLabel } from "../names";
import { StatusIcon } from "../ui/Status";
import { Excerpt } from "./Excerpt";
import { FirstField, useRowButtons } from "./listing";
import {
  alternativesOf,
  andOthers,
  isUnlocated,
  locatedName,
  nameOf,
  quotedFields,
  scopeOf,
  shortTitle,
} from "./wording";

interface Props {
  revisions: Revisions;
  model: ModelReview;
  atlas: Atlas;
  /** The source comparison, which names and groups the changes alike on every capture. */
  written: Atlas;
  current: number | undefined;
  onChoose: (index: number) => void;
}

export function ChangeList({ revisions, model, atlas, written, current, onChoose }: Props) {
  const buttonAt = useRowButtons(current, onChoose);
  useCommands(
    "Changes",
    model.changes.map((change, index) => ({
      title: locatedName(change),
      detail: [change.message, lineOf(change)].filter(Boolean).join(" · "),
      run: () => onChoose(index),
    })),
  );
  const scopes = model.changes.map((change, index) => scopeOf(written, change, index));
  const isGrouped = scopes.some((scope) => scope !== nameOf(written));
  return (
    <section className="changes" aria-labelledby="changes">
      <div className="pane-head">
        <h2 id="changes">Changes</h2>
        <span className="count">{model.changes.length}</span>
      </div>
      <ol>
        {model.changes.map((change, index) => {
          const fields = quotedFields(change);
          const label = statusLabel(change.status, [change]);
          const isPlain = change.message === label;
          const span = change.after ?? change.before;
          return (
            <li key={index}>
              {isGrouped && scopes[index] !== scopes[index - 1] && (
                <p className="scope" title={scopes[index]}>
                  {scopes[index]}
                </p>
              )}
              <button type="button" {...buttonAt(index)}>
                <span title={label}>
                  <StatusIcon status={change.status} />
                </span>
                <span className="change-name" title={locatedName(change)}>
                  <strong>{shortTitle(written, change)}</strong>
                  {andOthers(written.instancesOf(index))}{" "}
                  {isPlain && <span className="muted">{label}</span>}
                  {change.reached === false && (
                    <i className="muted" title={UNREACHED}>
                      {" "}
                      not reached
                    </i>
                  )}
                </span>
                <span className="change-line muted" title={lineOf(change)}>
                  {span && `:${span.line}`}
                </span>
                {isUnlocated(atlas, index) && (
                  <i className="change-note muted" title={atlas.placed?.reasons[index]}>
                    {NOT_LOCATED}
                  </i>
                )}
                {alternativesOf(written, index).map((phrase) => (
                  <span key={phrase} className="change-note">
                    {phrase}
                  </span>
                ))}
                {!isPlain && (
                  <span className="change-note muted" title={change.message}>
                    {change.message}
                  </span>
                )}
                <FirstField fields={fields} />
                {/* An operation has no name of its own, so only its code tells it from the next. */}
                {fields.length === 0 && !change.path && span && (
                  <Excerpt
                    revisions={revisions}
                    side={change.after ? "after" : "before"}
                    span={span}
                  />
                )}
              </button>
            </li>
          );
        })}
      </ol>
    </section>
  );
}

function lineOf({ before, after }: Change): string | undefined {
  const span = after ?? before;
  return span ? placeLabel(span) : undefined;
}
