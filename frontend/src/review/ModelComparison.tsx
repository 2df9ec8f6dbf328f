import { EyeOff } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { NO_TILES, type ViewSearch } from "../address";
import { useAnswer } from "../api/client";
import { modelDiffQuery, type Review } from "../api/queries";
import { describeRecording } from "../captures/wording";
import { Code } from "../code/Code";
import { isShown } from "../diagram/sides";
import { splitTarget } from "../names";
import { Notice, Pending } from "../ui/Notice";
import { useView } from "../useView";
import { Panes } from "../workbench/Panes";
import { useFocus } from "../workbench/useFocus";
import { Workbench } from "../workbench/Workbench";
import { captureAtlas, sourceAtlas } from "./atlases";
import { BasisChooser } from "./BasisChooser";
import { ChangeList } from "./ChangeList";
import { Checkpoint } from "./Checkpoint";
import { MODES } from "./Steps";
import { Toolbar } from "./Toolbar";
import { NO_CAPTURE, useBasis } from "./useBasis";
import { reviewedRevisions } from "./useReview";
import { type Bookmark, useSameChange } from "./useSameChange";

export interface ReviewProps {
  project: string;
  review: Review;
}

export function ModelComparison({
  project,
  review,
  target,
  notice,
  bookmark,
}: ReviewProps & { target: string; notice: ReactNode; bookmark: Bookmark }) {
  const { search, update } = useView();
  const revisions = reviewedRevisions(project, review);
  const { call } = search;
  // The chosen call's answer stays on show while a typed one is on its way, or if it is refused.
  const chosen = useAnswer(modelDiffQuery, { ...revisions, model: target });
  const typed = useAnswer(modelDiffQuery, { ...revisions, model: target, call }, !call);
  const data = typed.data ?? chosen.data;
  const document = data?.modelDiff.document;
  const basis = useBasis(project, review, target, typed.data && call);
  const { overlaid } = basis;
  const written = useMemo(() => (document ? sourceAtlas(document) : null), [document]);
  // The files are those of the first answer, so the graph stays when the other models arrive.
  const [changedFiles] = useState(review.files);
  const atlas = useMemo(
    () => (document && overlaid ? captureAtlas(document, overlaid, changedFiles) : written),
    [document, overlaid, changedFiles, written],
  );
  // Once the reader moves, the address names the model too, not only a change of it.
  const updateHere = (patch: ViewSearch) => update({ model: target, ...patch });
  const focus = useFocus(search, updateHere, document?.model.changes.length);
  useSameChange(bookmark, document?.model, focus.selection.change, (index) =>
    updateHere({ change: index + 1 }),
  );
  const excursions = useMemo(() => (focus.excursion ? [focus.excursion] : []), [focus.excursion]);
  const { file, name } = splitTarget(target);
  if (!document) return <Pending activity={`Comparing ${name}`} failed={chosen.failed} />;
  const chooseBasis = (capture: string) => updateHere({ ...NO_TILES, mode: undefined, capture });
  if (basis.isPending) {
    return (
      <Pending activity={`Comparing ${name}`} failed={basis.failed}>
        <button type="button" className="button" onClick={() => chooseBasis(NO_CAPTURE)}>
          Show the source comparison
        </button>
      </Pending>
    );
  }

  const { model } = document;
  const modes = MODES.filter((each) => atlas && !overlaid && isShown(atlas.root, each));
  const mode = search.mode && modes.includes(search.mode) ? search.mode : "diff";
  const files = { label: "Changed files", paths: review.files.map(({ path }) => path) };
  const checkpoint = (
    <Checkpoint
      revisions={revisions}
      model={model}
      summary={data.modelDiff.model.weightsSummary}
      typed={
        call ? { call, isPending: !typed.data && !typed.failed, failed: typed.failed } : undefined
      }
      builtIn={review.models.find((each) => each.target === target)?.builtIn ?? []}
      focus={focus}
      onCall={(next) => updateHere({ ...NO_TILES, call: next })}
    />
  );
  return (
    <>
      <Toolbar
        atlas={atlas}
        model={model}
        repositoryNotes={review.notes}
        notice={notice}
        basis={<BasisChooser project={project} basis={basis} onChoose={chooseBasis} />}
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
          revisions={{ ...revisions, recorded: overlaid && describeRecording(overlaid.capture) }}
          files={files}
          navigator={
            <>
              {checkpoint}
              {model.changes.length > 0 && (
                <ChangeList
                  revisions={revisions}
                  model={model}
                  atlas={atlas}
                  written={written ?? atlas}
                  current={focus.selection.change}
                  onChoose={(change) => focus.select({ change })}
                />
              )}
            </>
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
