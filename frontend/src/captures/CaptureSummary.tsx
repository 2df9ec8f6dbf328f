import { CirclePlay } from "lucide-react";
import type { ListedCapture } from "../api/captures";
import { FAILED } from "../diagram/execution";
import { FaultBadge } from "../ui/Fault";
import { Ago } from "../ui/When";
import { Stamp } from "./Stamp";
import { inputsOf, nameOf, settingOf } from "./wording";

export const CaptureIcon = CirclePlay;

/** The inside of a row that leads to a capture. */
export function CaptureSummary({ capture }: { capture: ListedCapture }) {
  return (
    <>
      <span className="row-text">
        <strong title={capture.target}>{nameOf(capture)}</strong>
        <span className="muted" title={inputsOf(capture)}>
          <Ago date={capture.createdAt} /> by <bdi>{capture.author}</bdi> · {settingOf(capture)} ·{" "}
          <bdi>{inputsOf(capture)}</bdi>
        </span>
      </span>
      {capture.failed && <FaultBadge fault={FAILED} />}
      <Stamp capture={capture} />
    </>
  );
}
