/** Leads from the source comparison to the captures of either side, and back. */

import { Link } from "@tanstack/react-router";
import { Check, FileCode } from "lucide-react";
import type { ReactNode } from "react";
import { CaptureIcon, CaptureSummary } from "../captures/CaptureSummary";
import { useCommands } from "../commands/registry";
import { captureLink, compareCapturesLink } from "../links";
import { closing, Disclosure } from "../ui/Disclosure";
import { pairOf } from "./matches";
import { type Basis, NO_CAPTURE } from "./useBasis";

const SIDES = { BEFORE: "old side", AFTER: "new side" };

interface Props {
  project: string;
  basis: Basis;
  onChoose: (capture: string) => void;
}

export function BasisChooser({ project, basis, onChoose }: Props) {
  const { matches, overlaid } = basis;
  const first = matches.find(({ capture }) => !capture.failed) ?? matches[0];
  useCommands("Review", [
    overlaid
      ? { title: "Show the source comparison", run: () => onChoose(NO_CAPTURE) }
      : first && { title: "Show the changes on a capture", run: () => onChoose(first.capture.id) },
  ]);
  if (!overlaid && !first) return null;
  const side = overlaid?.captureOverlay.side;
  const Icon = overlaid ? CaptureIcon : FileCode;
  const name = overlaid ? `Capture of ${side ? SIDES[side] : "other files"}` : "Source";
  return (
    <Disclosure
      label="Drawn on"
      summary={
        <>
          <Icon size={14} aria-hidden />
          {name}
        </>
      }
      maxHeight={420}
    >
      {(close) => <Choices project={project} basis={basis} onChoose={closing(onChoose, close)} />}
    </Disclosure>
  );
}

function Choices({ project, basis: { matches, overlaid, id }, onChoose }: Props) {
  const pair = pairOf(matches, id);
  const choice = (value: string, content: ReactNode) => {
    const isCurrent = value === (id ?? NO_CAPTURE);
    return (
      <button
        key={value}
        type="button"
        className="row"
        aria-current={isCurrent || undefined}
        onClick={() => onChoose(value)}
      >
        <Check size={14} aria-hidden visibility={isCurrent ? undefined : "hidden"} />
        {content}
      </button>
    );
  };
  return (
    <>
      <div className="bases">
        {choice(
          NO_CAPTURE,
          <span className="row-text">
            <strong>Source comparison</strong>
            <span className="muted">Both sides, not executed</span>
          </span>,
        )}
        {matches.map(({ capture, side }) =>
          choice(
            capture.id,
            <>
              <CaptureSummary capture={capture} />
              <span className="tag">{SIDES[side]}</span>
            </>,
          ),
        )}
        {overlaid &&
          !matches.some(({ capture }) => capture.id === id) &&
          choice(overlaid.capture.id, <CaptureSummary capture={overlaid.capture} />)}
      </div>
      {(overlaid || pair) && (
        <div className="basis-links">
          {overlaid && <p className="muted">{overlaid.captureOverlay.explanation}</p>}
          {overlaid && (
            <Link {...captureLink(project, overlaid.capture.id)} className="button">
              Open the capture
            </Link>
          )}
          {pair && (
            <Link {...compareCapturesLink(project, ...pair)} className="button">
              Compare both sides' captures
            </Link>
          )}
        </div>
      )}
    </>
  );
}
