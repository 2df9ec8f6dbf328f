import { type Failed, useAnswer } from "../api/client";
import { suggestedCallsQuery } from "../api/queries";
import { splitTarget } from "../names";
import { CodeForm } from "../ui/CodeForm";
import { Busy, Problem } from "../ui/Notice";

interface Props {
  /** The model to suggest calls for. */
  subject: { project: string; model: string; rev: string };
  /** The file whose names a typed call may use. */
  file: string;
  call: string;
  /** Where the call comes from. */
  origin?: string;
  failed: Failed | undefined;
  /** Gets a call, a whole target if it is in another file, or nothing if the field was emptied. */
  onCall: (call: string | undefined) => void;
  /** Returns to the call that Layerdiff chose. */
  onReset?: () => void;
  takesFocus?: boolean;
}

export function CallForm(props: Props) {
  const { subject, file, call, origin, failed, onCall, onReset, takesFocus } = props;
  const suggested = useAnswer(suggestedCallsQuery, subject);
  const calls = suggested.data?.suggestedCalls.map((target) =>
    splitTarget(target).file === file ? splitTarget(target).name : target,
  );
  const others = calls?.filter((each) => each !== call) ?? [];
  return (
    <section>
      <CodeForm
        label="Call"
        remark={origin}
        value={call}
        placeholder={`${splitTarget(subject.model).name.split("(")[0]}(…)`}
        action="Build"
        takesFocus={takesFocus}
        failed={failed}
        onSubmit={(text) => onCall(text || undefined)}
      >
        It may use the names in <code>{file}</code>. It is read, not run.
      </CodeForm>
      {!calls &&
        (suggested.failed ? <Problem failed={suggested.failed} /> : <Busy>Finding calls</Busy>)}
      {others.length > 0 && (
        <ul className="suggestions" aria-label="Suggested calls">
          {others.map((each) => (
            <li key={each}>
              <button type="button" title={each} onClick={() => onCall(each)}>
                {each}
              </button>
            </li>
          ))}
        </ul>
      )}
      {onReset && (
        <button type="button" className="text-link" onClick={onReset}>
          Let Layerdiff choose
        </button>
      )}
    </section>
  );
}
