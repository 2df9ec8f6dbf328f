/** The toolbar of a capture: how the call ended, how it was made, and what it weighs. */

import { ChartBarDecreasing, CircleCheck } from "lucide-react";
import type { OpenedCapture } from "../api/captures";
import type { Tile } from "../api/records";
import type { Atlas } from "../diagram/atlas";
import { describeFailure, FAILED, INTERRUPTED } from "../diagram/execution";
import { describeTotal, MEASURES, measuresOf, overlayOf } from "../diagram/measures";
import { WeightsList } from "../model/WeightsList";
import { byteSize, placeLabel } from "../names";
import { Disclosure } from "../ui/Disclosure";
import { FaultBadge } from "../ui/Fault";
import { Notes } from "../ui/Notes";
import { Ago } from "../ui/When";
import { Fact } from "../workbench/Fact";
import type { Focus } from "../workbench/useFocus";
import { inputsOf, settingOf } from "./wording";
import "../model/model.css";

interface Props {
  capture: OpenedCapture;
  atlas: Atlas;
  culprit: Tile | undefined;
  focus: Focus;
}

export function CaptureTools(props: Props) {
  const { capture, atlas, focus } = props;
  const { weights, notes } = capture.graph;
  const overlay = overlayOf(atlas, focus.search.overlay);
  const measures = measuresOf(atlas);
  return (
    <section className="bar toolbar model-tools capture-tools" aria-label="Capture">
      <Ending {...props} />
      <div className="toolbar-end">
        {measures.length > 0 && (
          <fieldset className="segments" aria-label="Overlay">
            <ChartBarDecreasing size={14} aria-hidden />
            {measures.map((measure) => (
              <button
                key={measure}
                type="button"
                title={MEASURES[measure].meaning}
                aria-pressed={measure === overlay}
                data-selected={measure === overlay || undefined}
                onClick={() => focus.update({ overlay: measure === overlay ? undefined : measure })}
              >
                {describeTotal(atlas, measure)}
              </button>
            ))}
          </fieldset>
        )}
        {weights && <WeightsList weights={weights} summary="Weights" onVisit={focus.visitNote} />}
        <Notes label="Notes" notes={notes} onVisit={focus.visitNote} />
        <Disclosure label="Recording" summary="Recording">
          {() => <Recording capture={capture} />}
        </Disclosure>
      </div>
    </section>
  );
}

function Ending({ capture, culprit, focus }: Props) {
  const error = culprit?.after?.execution?.error;
  if (culprit && error) {
    return (
      <div className="ending">
        <FaultBadge fault={FAILED} />
        <button
          type="button"
          className="source-link"
          title="Show the block that raised"
          onClick={() => focus.select({ tile: culprit.id })}
        >
          {placeLabel(error.span)}
        </button>
        <span className="clipped" title={describeFailure(error)}>
          {describeFailure(error)}
        </span>
      </div>
    );
  }
  return (
    <div className="ending">
      {capture.graph.complete ? (
        <span className="badge" data-status="ran">
          <CircleCheck size={11} strokeWidth={2.75} aria-hidden />
          Ran
        </span>
      ) : (
        <FaultBadge fault={INTERRUPTED} />
      )}
      <code className="clipped" title={inputsOf(capture)}>
        {inputsOf(capture)}
      </code>
      <span className="muted">{settingOf(capture)}</span>
    </div>
  );
}

function Recording({ capture }: Pick<Props, "capture">) {
  const { gradients, torch, python } = capture.graph.run;
  return (
    <section>
      <dl className="facts recording">
        <Fact name="Model">{capture.target}</Fact>
        <Fact name="Inputs">{inputsOf(capture)}</Fact>
        <Fact name="Devices">{capture.devices.join(", ")}</Fact>
        <Fact name="Mode" prose>
          {`${capture.training ? "Training" : "Evaluation"}, ${gradients ? "with" : "without"} autograd`}
        </Fact>
        <Fact name="Versions" prose>{`torch ${torch}, Python ${python}`}</Fact>
        <Fact name="Commit">{capture.commit}</Fact>
        <Fact name="Stored" prose>
          <Ago date={capture.createdAt} /> by <bdi>{capture.author}</bdi>, {byteSize(capture.size)}
        </Fact>
      </dl>
    </section>
  );
}
