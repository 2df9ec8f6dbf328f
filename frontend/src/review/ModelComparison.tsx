import { EyeOff } from "lucide-react";
import { useMemo } from "react";
import type { ViewSearch } from "../address";
import { useAnswer } from "../api/client";
import { modelDiffQuery, type Review } from "../api/queries";
import { Code } from "../code/Code";
import { Atlas } from "../diagram/atlas";
import { isShown, type Mode } from "../diagram/sides";
import { splitTarget } from "../names";
import { Notice, Pending } from "../ui/Notice";
import { useView } from "../useView";
import { Panes } from "../workbench/Panes";
import { useFocus } from "../workbench/useFocus";
import { Workbench } from "../workbench/Workbench";
import { ChangeList } from "./ChangeList";
import { Toolbar } from "./Toolbar";
import { reviewedRevisions } from "./useReview";

export interface ReviewProps {
  project: string;
  review: Review;
}

export function ModelComparison({
  project,
  review,
  target,
  isStale,
}: ReviewProps & { target: string; isStale: boolean }) {
  const { search, update } = useView();
  const revisions = reviewedRevisions(project, review);
  const { data, failed } = useAnswer(modelDiffQuery, { ...revisions, model: target });
  const document = data?.modelDiff.document;
  const atlas = useMemo(
    () =>
      document?.diagram.tiles.length ? new Atlas(document.diagram, document.model.changes) : null,
    [document],
  );
  // Once the reader moves, the address names the model too, not only a change of it.
  const updateHere = (patch: ViewSearch) => update({ model: target, ...patch });
  const focus = useFocus(search, updateHere, document?.model.changes.length);
  const excursions = useMemo(() => (focus.excursion ? [focus.excursion] : []), [focus.excursion]);
  const { file, name } = splitTarget(target);
  if (!document) return <Pending activity={`Comparing ${name}`} failed={failed} />;

  const { model } = document;
  const modes = (["before", "diff", "after"] satisfies Mode[]).filter(
    (each) => atlas && isShown(atlas.root, each),
  );
  const mode = search.mode && modes.includes(search.mode) ? search.mode : "diff";
  const files = { label: "Changed files", paths: review.files.map(({ path }) => path) };
  return (
    <>
      <Toolbar
        model={model}
        repositoryNotes={review.notes}
        isStale={isStale}
        modes={modes}
        mode={mode}
        focus={focus}
        onMode={(next) => updateHere({ mode: next === "diff" ? undefined : next })}
      />
      {atlas ? (
        <Workbench
          atlas={atlas}
          mode={mode}
          focus={focus}
          revisions={revisions}
          files={files}
          navigator={
            model.changes.length > 0 && (
              <ChangeList
                model={model}
                atlas={atlas}
                current={focus.selection.change}
                onChoose={(change) => focus.select({ change })}
              />
            )
          }
        />
      ) : (
        <Panes
          code={
            focus.showsCode && (
              <Code
                revisions={revisions}
                path={focus.file ?? file}
                files={files}
                places={excursions}
                onFile={focus.openFile}
              />
            )
          }
        >
          <Notice icon={EyeOff} title={`${name} could not be drawn`}>
            <p>Neither side could be read. The coverage limits say why.</p>
          </Notice>
        </Panes>
      )}
    </>
  );
}
