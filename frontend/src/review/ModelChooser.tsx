import { CircleAlert } from "lucide-react";
import { VisuallyHidden } from "react-aria-components";
import type { Failed } from "../api/client";
import type { Outcome, ReviewedModel } from "../api/queries";
import type { Status } from "../api/records";
import { groupBy } from "../collections";
import { useCommands } from "../commands/registry";
import { baseName, plural, splitTarget } from "../names";
import { Chooser } from "../ui/Chooser";
import { useFitting } from "../ui/useFitting";
import { OUTCOMES, OutcomeIcon } from "../weights/OutcomeIcon";

const VERDICTS: Record<ReviewedModel["status"], { label: string; status?: Status }> = {
  CHANGED: { label: "changed", status: "modified" },
  ADDED: { label: "added", status: "added" },
  REMOVED: { label: "removed", status: "removed" },
  RENAMED: { label: "renamed", status: "inputs" },
  INCOMPLETE: { label: "incomplete", status: "unresolved" },
  AFFECTED: { label: "not compared yet" },
  UNCHANGED: { label: "unchanged" },
};
const GRAVEST_FIRST: Outcome[] = ["BROKEN", "FAILS", "DIFFERS", "UNKNOWN"];
/** These follow the models with something to read, in this order. */
const LESS_URGENT: ReviewedModel["status"][] = ["INCOMPLETE", "AFFECTED", "UNCHANGED"];
/** The rest are in the searchable list. */
const MOST_TABS = 12;

interface Props {
  models: ReviewedModel[];
  selected: string | undefined;
  /** The verdicts here are for the calls that Layerdiff chose, so one gives way to a typed call. */
  typed: Pick<ReviewedModel, "weightsSummary"> | undefined;
  /** Why the models that were not edited have no verdicts. */
  failed: Failed | undefined;
  onChoose: (target: string) => void;
}

export function ModelChooser({ models, selected, typed, failed, onChoose }: Props) {
  const urgency = (model: ReviewedModel) => LESS_URGENT.indexOf(model.status);
  const sorted = models
    // A large review leaves some calls unbuilt. Opening such a model gives its verdict.
    .map((model) => (model.weights?.built ? model : { ...model, weightsSummary: null }))
    .map((model) => (model.target === selected ? { ...model, ...typed } : model))
    .sort((one, other) => urgency(one) - urgency(other));
  const tabs = sorted.filter((model, index) => index < MOST_TABS || model.target === selected);
  const namesakes = groupBy(tabs, (model) => splitTarget(model.target).name);
  const { row, fitting } = useFitting(tabs.findIndex((model) => model.target === selected));
  useCommands(
    "Affected models",
    sorted.map(({ target, status }) => ({
      title: splitTarget(target).name,
      detail: `${splitTarget(target).file} · ${VERDICTS[status].label}`,
      run: () => onChoose(target),
    })),
  );

  return (
    <nav className="bar model-bar" aria-label="Affected models">
      <Chooser
        label="Affected models"
        options={sorted.map((model) => ({ id: model.target, content: <Option model={model} /> }))}
        selected={selected}
        onChoose={onChoose}
      >
        Affected model <span className="count">{models.length}</span>
        <Gravest models={sorted} />
      </Chooser>
      <div className="model-tabs" ref={row}>
        {tabs.map((model, index) => {
          const { file, name } = splitTarget(model.target);
          const isCurrent = model.target === selected;
          return (
            <button
              key={model.target}
              data-spare={(index >= fitting && !isCurrent) || undefined}
              type="button"
              className="model-tab"
              title={model.target}
              aria-current={isCurrent || undefined}
              onClick={() => onChoose(model.target)}
            >
              <span className="dot" data-status={VERDICTS[model.status].status} />
              <span className="clipped">{name}</span>
              {namesakes.get(name)?.length !== 1 && <span className="muted">{baseName(file)}</span>}
              {!(isCurrent && model.status === "AFFECTED") && <Verdict model={model} />}
            </button>
          );
        })}
      </div>
      {failed && (
        <button
          type="button"
          className="quiet-button"
          title={failed.error.message}
          onClick={failed.retry}
        >
          <CircleAlert size={13} aria-hidden />
          Comparing the others failed. Try again
        </button>
      )}
    </nav>
  );
}

/** The model on show may load while another, whose tab is out of sight, does not. */
function Gravest({ models }: { models: ReviewedModel[] }) {
  const outcomes = groupBy(
    models.filter(({ status }) => status !== "UNCHANGED"),
    (model) => model.weightsSummary?.outcome,
  );
  const outcome = GRAVEST_FIRST.find((each) => outcomes.has(each));
  if (!outcome) return null;
  const count = outcomes.get(outcome)?.length;
  return (
    <span className="verdict" title={`${OUTCOMES[outcome]}: ${count}`}>
      <OutcomeIcon outcome={outcome} size={12} />
      {count} <VisuallyHidden elementType="span">{OUTCOMES[outcome]}</VisuallyHidden>
    </span>
  );
}

function Verdict({ model: { status, changes, weightsSummary } }: { model: ReviewedModel }) {
  const summary = status === "UNCHANGED" ? null : weightsSummary;
  return (
    <span className="verdict" title={summary?.headline}>
      {status === "CHANGED" ? plural(changes.length, "change") : VERDICTS[status].label}
      {summary && OUTCOMES[summary.outcome] && (
        <>
          {" "}
          <OutcomeIcon outcome={summary.outcome} size={12} />
          {OUTCOMES[summary.outcome]}
        </>
      )}
    </span>
  );
}

function Option({ model }: { model: ReviewedModel }) {
  const { file, name } = splitTarget(model.target);
  return (
    <>
      <span className="dot" data-status={VERDICTS[model.status].status} />
      <span>{name}</span>
      <span className="muted">{file}</span>
      <Verdict model={model} />
    </>
  );
}
