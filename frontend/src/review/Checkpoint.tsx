/** Whether old checkpoints still load: always on show, with the evidence behind a disclosure. */

import type { ReactNode } from "react";
import type { Failed } from "../api/client";
import { IS_GUEST } from "../api/guest";
import type { WeightsSummary } from "../api/queries";
import type { Change, ModelReview, WeightsChange } from "../api/records";
import type { Revisions } from "../code/CodePane";
import { capitalise, plural, splitTarget } from "../names";
import { closing, Disclosure } from "../ui/Disclosure";
import { NoteList } from "../ui/Notes";
import { CallForm } from "../weights/CallForm";
import { Failure } from "../weights/Failure";
import { Grounds } from "../weights/Grounds";
import { KeyRows } from "../weights/KeyRows";
import { OutcomeIcon } from "../weights/OutcomeIcon";
import type { Focus } from "../workbench/useFocus";

interface Props {
  revisions: Revisions;
  model: ModelReview;
  summary: WeightsSummary | null;
  /** The reader's own call, if there is one, and how far it has come. */
  typed: { call: string; isPending: boolean; failed?: Failed } | undefined;
  /** The reviewed models whose calls build this one. */
  builtIn: string[];
  focus: Focus;
  onCall: (call: string | undefined) => void;
}

const FIRST_ROWS = 8;

export function Checkpoint({ revisions, model, summary, typed, builtIn, focus, onCall }: Props) {
  // Until a typed call is answered, `model` is that of the chosen call, whose verdict would mislead.
  const weights = typed?.isPending || typed?.failed ? null : model.weights;
  const verdict = weights && summary ? { weights, summary } : undefined;
  const rev = model.status === "removed" ? revisions.base : revisions.head;
  return (
    <section
      className="checkpoint"
      aria-label="Checkpoint"
      aria-live="polite"
      data-broken={weights?.failureAfter ? true : undefined}
    >
      <Disclosure
        label="Weights"
        buttonClass="checkpoint-button"
        placement="bottom start"
        summary={
          verdict ? (
            <Verdict {...verdict} changes={model.changes} />
          ) : (
            <NoVerdict builtIn={builtIn} typed={typed} />
          )
        }
      >
        {(close) => (
          <>
            {IS_GUEST && !verdict && (
              <section>
                <p className="muted">No call that builds this model is part of the link.</p>
              </section>
            )}
            {verdict && <Reasons {...verdict} focus={focus} close={close} />}
            {!IS_GUEST && (
              <CallForm
                subject={{ project: revisions.project, model: model.target, rev }}
                file={splitTarget(model.target).file}
                call={typed?.call ?? (weights ? callOf(model, weights) : "")}
                origin={verdict?.summary.origin}
                failed={typed?.failed}
                onCall={onCall}
                onReset={typed && (() => onCall(undefined))}
              />
            )}
            {verdict?.summary.keys.map(({ change, count, rows }) => {
              const label = `${capitalise(change.toLowerCase())} keys`;
              return (
                <section key={change}>
                  <h2>
                    {label} <span className="count">{count.toLocaleString("en")}</span>
                  </h2>
                  <KeyRows label={label} rows={rows} first={FIRST_ROWS} />
                </section>
              );
            })}
            {verdict && (
              <Grounds
                weights={{ ...verdict.weights, notes: verdict.summary.notes }}
                onVisit={closing(focus.visitNote, close)}
              />
            )}
          </>
        )}
      </Disclosure>
      {weights?.failureAfter && <Failure note={weights.failureAfter} onVisit={focus.visitNote} />}
    </section>
  );
}

/** The call as the reader would type it: with its file only if that is not the model's. */
function callOf({ target }: ModelReview, { file, call }: WeightsChange): string {
  return file === splitTarget(target).file ? call : `${file}:${call}`;
}

interface VerdictProps {
  weights: WeightsChange;
  summary: WeightsSummary;
}

function Verdict({ weights, summary, changes }: VerdictProps & { changes: Change[] }) {
  const unreached = changes.filter(({ reached }) => reached === false).length;
  return (
    <Lines icon={<OutcomeIcon outcome={summary.outcome} />} title={summary.headline}>
      {summary.outcome !== "BROKEN" && (
        <span title={summary.counts}>{summary.difference || "Parameter change unknown"}</span>
      )}
      <Call text={weights.call} />
      {unreached > 0 && (
        <i className="muted">
          {unreached} of {plural(changes.length, "change")} not reached by this call
        </i>
      )}
    </Lines>
  );
}

function NoVerdict({ builtIn, typed }: Pick<Props, "builtIn" | "typed">) {
  if (typed) {
    return (
      <Lines
        icon={typed.failed ? <OutcomeIcon outcome="BROKEN" /> : <span className="spinner" />}
        title={typed.failed ? "This call could not be used" : "Building…"}
      >
        <Call text={typed.call} />
      </Lines>
    );
  }
  const [holder] = builtIn;
  const lacking = IS_GUEST ? "No call builds it" : "Give a call that builds it";
  return (
    <Lines icon={<OutcomeIcon outcome="UNKNOWN" />} title="Weights not compared">
      <span className="muted">{holder ? `Built inside ${splitTarget(holder).name}` : lacking}</span>
    </Lines>
  );
}

function Lines({ icon, title, children }: { icon: ReactNode; title: string; children: ReactNode }) {
  return (
    <>
      {icon}
      <span className="checkpoint-text">
        <strong>{title}</strong>
        {children}
      </span>
    </>
  );
}

function Call({ text }: { text: string }) {
  return (
    <code className="muted" title={text}>
      {text}
    </code>
  );
}

function Reasons(props: VerdictProps & { focus: Focus; close: () => void }) {
  const { weights, summary, focus, close } = props;
  return (
    <section>
      <h2>{summary.headline}</h2>
      {summary.explanation && <p>{summary.explanation}</p>}
      {weights.failureAfter && (
        <NoteList notes={[weights.failureAfter]} onVisit={closing(focus.visitNote, close)} />
      )}
      {weights.failureBefore && (
        <NoteList notes={[weights.failureBefore]} onVisit={closing(focus.visitOldNote, close)} />
      )}
      {summary.counts && <p className="muted">{summary.counts}</p>}
    </section>
  );
}
