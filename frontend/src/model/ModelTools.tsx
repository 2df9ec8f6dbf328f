import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { splitTarget } from "../names";
import { Disclosure } from "../ui/Disclosure";
import { Notes } from "../ui/Notes";
import { useView } from "../useView";
import { CallForm } from "../weights/CallForm";
import { Failure } from "../weights/Failure";
import { OutcomeIcon } from "../weights/OutcomeIcon";
import { StaleNotice } from "../workbench/StaleNotice";
import type { Focus } from "../workbench/useFocus";
import { PythonExport } from "./PythonExport";
import { ShapeInference } from "./ShapeInference";
import { asWritten, type Model } from "./useModel";
import { WeightsList } from "./WeightsList";
import "./model.css";

interface Props {
  /** The target in the address. */
  target: string;
  model: Model;
  focus: Focus;
  misfit: string | undefined;
  isStale: boolean;
}

export function ModelTools({ target, model, focus, misfit, isStale }: Props) {
  const { search, open } = useView();
  const { file, name } = splitTarget(target);
  const isCall = name.includes("(");
  const call = search.call ?? (isCall ? name : undefined);
  const written = isCall ? model.first && asWritten(model.first) : target;
  const showWritten = () => written && open({ model: written, call: undefined, inputs: undefined });
  return (
    <section className="bar toolbar model-tools" aria-label="Model tools">
      <div className="segments">
        <button
          type="button"
          aria-pressed={!call}
          data-selected={!call || undefined}
          disabled={!written}
          onClick={() => call && showWritten()}
        >
          As written
        </button>
        <Disclosure
          label="Configure"
          buttonClass={call ? "call-button chosen" : "call-button"}
          placement="bottom start"
          summary={
            <>
              {model.callFailed && <CircleAlert className="refused" size={13} aria-hidden />}
              {model.callFailed ? "Call refused" : "Configured"}
              {call && <code title={call}>{call}</code>}
            </>
          }
        >
          {() => (
            <CallForm
              takesFocus
              subject={{ ...model.exact, model: written ?? target }}
              file={file}
              call={call ?? ""}
              failed={model.callFailed}
              onCall={(next) => open({ call: next })}
            />
          )}
        </Disclosure>
      </div>
      <ModelFindings model={model} focus={focus} isStale={isStale}>
        <ShapeInference misfit={misfit} model={model} focus={focus} />
        <PythonExport subject={model.exact} />
      </ModelFindings>
    </section>
  );
}

interface FindingsProps {
  model: Partial<Pick<Model, "graph" | "callFailed">>;
  focus: Focus;
  isStale?: boolean;
  children: ReactNode;
}

/** The part of the toolbar that only reads: weights and limits. Its children come last. */
export function ModelFindings({ model, focus, isStale, children }: FindingsProps) {
  const weights = model.callFailed ? undefined : model.graph?.weights;
  return (
    <>
      {weights?.failure ? (
        <div className="broken" role="alert">
          <OutcomeIcon outcome="BROKEN" />
          <strong>Does not construct</strong>
          <Failure note={weights.failure} onVisit={focus.visitNote} />
        </div>
      ) : (
        weights && <WeightsList weights={weights} onVisit={focus.visitNote} />
      )}
      {isStale && <StaleNotice />}
      <div className="toolbar-end">
        {model.graph?.complete === false && <span className="incomplete">Graph incomplete</span>}
        <Notes label="Coverage limits" notes={model.graph?.notes ?? []} onVisit={focus.visitNote} />
        {children}
      </div>
    </>
  );
}
