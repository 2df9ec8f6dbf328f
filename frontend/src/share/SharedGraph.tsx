import { Box } from "lucide-react";
import type { Shared } from "../api/shares";
import { ModelFindings } from "../model/ModelTools";
import { useModel } from "../model/useModel";
import { Notice, Pending } from "../ui/Notice";
import { useView } from "../useView";
import { useFocus } from "../workbench/useFocus";
import { Workbench } from "../workbench/Workbench";

export function SharedGraph({ project, model, head, inputs, files }: Shared) {
  const { search, update } = useView();
  const state = useModel(
    { project, model: model ?? "", rev: head },
    undefined,
    inputs ?? undefined,
  );
  const { graph, atlas } = state;
  const focus = useFocus(search, update);
  if (!graph) return <Pending activity="Opening the graph" failed={state.failed} />;
  const hasFindings = graph.weights || inputs || !graph.complete || graph.notes.length > 0;
  return (
    <>
      {hasFindings && (
        <section className="bar toolbar model-tools" aria-label="Model tools">
          <code className="clipped" title={model ?? undefined}>
            {model}
          </code>
          <ModelFindings model={state} focus={focus}>
            {inputs && (
              <span className="muted clipped">
                Shapes inferred for <code>{inputs}</code>
              </span>
            )}
          </ModelFindings>
        </section>
      )}
      {atlas ? (
        <Workbench
          atlas={atlas}
          mode="after"
          focus={focus}
          revisions={{ project, base: head, head }}
          files={{ label: "Files of this model", paths: files }}
        />
      ) : (
        <Notice icon={Box} title="Nothing to draw" />
      )}
    </>
  );
}
