import { useState } from "react";
import { useAnswer } from "../api/client";
import { factoriesQuery, modelsQuery, suggestedCallsQuery } from "../api/queries";
import type { Order } from "../api/recording";
import { splitTarget } from "../names";
import { type Choice, Select, Switch, TextField } from "../ui/Fields";
import { Form, Refused } from "../ui/Form";
import { Raised } from "./Raised";
import type { Recording } from "./useRecording";
import "../weights/weights.css";

const DEVICES: Choice<string>[] = [
  { id: "cpu", label: "CPU", detail: "Real tensors" },
  { id: "meta", label: "Meta", detail: "No memory, for large models" },
  { id: "fake", label: "Fake", detail: "No memory, and passes for the CPU" },
];
const MOST_SUGGESTIONS = 6;

interface Props {
  project: string;
  order: Order;
  onChange: (change: Partial<Order>) => void;
  recording: Recording;
  onCancel: () => void;
}

export function OrderForm({ project, order, onChange, recording, onCancel }: Props) {
  const { model, inputs, rev, device, train } = order;
  const { call, suggestions } = useSuggestions(project, order);
  return (
    <Form
      action="Record"
      onSubmit={() => recording.start({ ...order, model: call ?? model.trim(), rev: rev.trim() })}
      onCancel={onCancel}
    >
      <p className="muted">
        Runs one forward call of a commit's code on the server, with no network. Uncommitted files
        are not used.
      </p>
      <TextField
        label="Model"
        isCode
        isRequired
        autoFocus={!model}
        value={model}
        onChange={(next) => onChange({ model: next })}
        hint={
          call ? (
            <>
              It is built as <code>{splitTarget(call).name}</code>, unless you write another call.
            </>
          ) : (
            <>
              A file, and a call that builds the model, such as <code>model.py:Net(width=64)</code>.
            </>
          )
        }
      />
      {suggestions.length > 0 && (
        <ul className="suggestions" aria-label="Suggestions">
          {suggestions.map((each) => (
            <li key={each}>
              <button type="button" title={each} onClick={() => onChange({ model: each })}>
                {splitTarget(each).name}
              </button>
            </li>
          ))}
        </ul>
      )}
      <TextField
        label="Inputs"
        isCode
        autoFocus={Boolean(model)}
        value={inputs}
        onChange={(next) => onChange({ inputs: next })}
        hint={
          <>
            The arguments of <code>forward</code>, such as <code>1x3x224x224</code> or{" "}
            <code>1x128:long, mask=None</code>. Left empty, it is called with none.
          </>
        }
      />
      <div className="order-row">
        <TextField
          label="Revision"
          isCode
          isRequired
          value={rev}
          onChange={(next) => onChange({ rev: next })}
        />
        <Select
          label="Device"
          options={DEVICES}
          value={device}
          onChange={(next) => onChange({ device: next })}
        />
      </div>
      <Switch
        label="Training mode"
        isSelected={train}
        onChange={(next) => onChange({ train: next })}
      />
      <Refused error={recording.error} />
      {recording.partial && <Raised project={project} id={recording.partial} />}
    </Form>
  );
}

/** The calls that build the class in the field, the best apart, or else the models that match it. */
function useSuggestions(project: string, { model, ...order }: Order) {
  // Not at each key of a revision that is being typed.
  const [rev] = useState(order.rev);
  const models = useAnswer(modelsQuery, { project, rev }).data?.models.models ?? [];
  const factories = useAnswer(factoriesQuery, { project, rev }).data?.factories ?? [];
  const isClass = models.some(({ target }) => target === model);
  const calls = useAnswer(suggestedCallsQuery, { project, model, rev }, !isClass).data;
  const matches = [...factories, ...models]
    .map(({ target }) => target)
    .filter((target) => target !== model && target.toLowerCase().includes(model.toLowerCase()));
  const built = isClass ? (calls?.suggestedCalls ?? []) : undefined;
  return { call: built?.[0], suggestions: (built ?? matches).slice(0, MOST_SUGGESTIONS) };
}
