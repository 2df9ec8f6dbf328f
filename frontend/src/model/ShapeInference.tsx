import { CircleAlert } from "lucide-react";
import { NO_TILES } from "../address";
import { CodeForm } from "../ui/CodeForm";
import { closing, Disclosure } from "../ui/Disclosure";
import { NoteList } from "../ui/Notes";
import { Busy } from "../ui/Notice";
import { useView } from "../useView";
import type { Focus } from "../workbench/useFocus";
import type { Model } from "./useModel";

interface Props {
  model: Model;
  focus: Focus;
  /** The tile that the shapes do not fit. */
  misfit: string | undefined;
}

export function ShapeInference({ model, focus, misfit }: Props) {
  const { search, update } = useView();
  const shapes = model.graph?.shapes;
  const mismatch = shapes?.mismatch;
  const reachesOutput = Boolean(model.graph?.diagram.tiles[0]?.after?.outputs.length);
  const infer = (inputs: string) => update({ ...NO_TILES, inputs: inputs || undefined });
  const title = () => {
    if (model.isInferring) return "Inferring shapes…";
    if (model.inputsFailed) return "Shapes not inferred";
    if (!shapes) return "Infer shapes";
    if (mismatch) return "Shape mismatch";
    return reachesOutput ? "Shapes inferred" : "Shapes partly inferred";
  };
  return (
    <Disclosure
      label="Shapes"
      summary={
        <>
          {(mismatch || model.inputsFailed) && (
            <CircleAlert className="refused" size={13} aria-hidden />
          )}
          {title()}
          {shapes && <code title={search.inputs}>{search.inputs}</code>}
          {shapes && shapes.notes.length > 0 && (
            <span className="count">{shapes.notes.length}</span>
          )}
        </>
      }
    >
      {(close) => (
        <>
          <section>
            <CodeForm
              takesFocus
              label="Inputs"
              value={search.inputs ?? ""}
              action="Infer"
              failed={model.inputsFailed}
              onSubmit={infer}
            >
              The arguments of <code>forward</code>, such as <code>1x3x224x224</code> or{" "}
              <code>torch.zeros(1, 8, dtype=torch.long), mask=None</code>. The model's code is not
              run.
            </CodeForm>
            {model.isInferring && <Busy>Inferring shapes</Busy>}
            {search.inputs && (
              <button type="button" className="text-link" onClick={() => infer("")}>
                Clear shapes
              </button>
            )}
          </section>
          {mismatch && (
            <section role="alert">
              <h2>Mismatch</h2>
              <p>{mismatch.message}</p>
              <button
                type="button"
                className="text-link"
                onClick={() => closing(focus.select, close)({ tile: misfit })}
              >
                Show its block
              </button>
            </section>
          )}
          {shapes && shapes.notes.length > 0 && (
            <section>
              <h2>
                Limits <span className="count">{shapes.notes.length}</span>
              </h2>
              <NoteList notes={shapes.notes} onVisit={closing(focus.visitNote, close)} />
            </section>
          )}
        </>
      )}
    </Disclosure>
  );
}
