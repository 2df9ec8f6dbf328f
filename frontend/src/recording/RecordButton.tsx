import { Link } from "@tanstack/react-router";
import { CircleCheck, Disc } from "lucide-react";
import { useState } from "react";
import { mayEditAs } from "../account/roles";
import { useSession } from "../account/session";
import { useAnswer } from "../api/client";
import { type Order, recordingQuery } from "../api/recording";
import { useCommands } from "../commands/registry";
import { captureLink, settingsLink } from "../links";
import { isUncommitted, splitTarget } from "../names";
import { Progress } from "../project/Progress";
import { Dialog } from "../ui/Dialog";
import { OrderForm } from "./OrderForm";
import { type Recording, useRecording } from "./useRecording";
import "./recording.css";

interface Props {
  project: string;
  model?: string;
  inputs?: string;
  rev?: string;
  /** For a page's header. It is then absent while the project's code may not be run. */
  isQuiet?: boolean;
  onRecorded?: () => void;
}

/** For editors: has the server run a model. Its dialog may be closed meanwhile. */
export function RecordButton(props: Props) {
  const { project, model = "", inputs = "", rev = "HEAD", isQuiet, onRecorded } = props;
  const about = useAnswer(recordingQuery, { project }).data?.project;
  const recording = useRecording(project, onRecorded);
  const [isOpen, setOpen] = useState(false);
  const [edits, setEdits] = useState<Partial<Order>>({});
  const isOffered = mayEditAs(about?.role) && Boolean(about?.runsCaptures || !isQuiet);
  useCommands("Page", [isOffered && { title: "Record a capture", run: () => setOpen(true) }]);
  if (!isOffered) return null;

  const commit = isUncommitted(rev) ? "HEAD" : rev;
  const offered = { model, inputs, rev: commit, device: "cpu", train: false };
  const order = { ...offered, ...recording.order, ...edits };
  const close = () => {
    setOpen(false);
    if (!recording.isUnderWay) recording.forget();
  };
  function content() {
    if (recording.isUnderWay || recording.capture) {
      return <Outcome project={project} recording={recording} onClose={close} />;
    }
    if (!about?.runsCaptures) return <Off project={project} />;
    return (
      <OrderForm
        project={project}
        order={order}
        onChange={(change) => setEdits({ ...edits, ...change })}
        recording={recording}
        onCancel={close}
      />
    );
  }
  return (
    <>
      <button
        type="button"
        className={`record-button ${isQuiet ? "quiet-button shrinking" : "button"}`}
        aria-haspopup="dialog"
        title="Record a capture on the server"
        data-failed={hasFailed(recording) || undefined}
        onClick={() => setOpen(true)}
      >
        {recording.isUnderWay ? <i className="spinner" /> : <Disc size={14} aria-hidden />}
        <span>{labelOf(recording)}</span>
      </button>
      {isOpen && (
        <Dialog title="Record a capture" onClose={close}>
          {content()}
        </Dialog>
      )}
    </>
  );
}

const hasFailed = ({ error, partial }: Recording) => Boolean(error ?? partial);

function labelOf(recording: Recording): string {
  if (recording.isUnderWay) return "Recording";
  if (hasFailed(recording)) return "Failed";
  return recording.capture ? "Recorded" : "Record";
}

function Off({ project }: { project: string }) {
  const { isAdmin } = useSession();
  return (
    <>
      <p>
        Recording here runs the project's code on the server, which is off until an admin of the
        portal allows it.
      </p>
      <p className="muted">
        <code>layerdiff capture --push</code> records on your own machine, and needs no such step.
      </p>
      {isAdmin && (
        <div className="form-actions">
          <Link {...settingsLink(project)} className="button primary">
            Open the settings
          </Link>
        </div>
      )}
    </>
  );
}

const takeFocus = (element: HTMLElement | null) => element?.focus();

interface OutcomeProps {
  project: string;
  recording: Recording;
  onClose: () => void;
}

function Outcome({ project, recording, onClose }: OutcomeProps) {
  const { order, capture, job, forget } = recording;
  return (
    <>
      <div className="recording-outcome" role="status">
        <code>{splitTarget(order?.model ?? "").name}</code>
        {capture ? (
          <p>
            <CircleCheck size={14} aria-hidden />
            The capture is stored.
          </p>
        ) : (
          <Progress job={job} />
        )}
      </div>
      {!capture && (
        <p className="muted">
          It goes on if you close this or leave the page. The Record button tells how it ended, as
          do the recent jobs in the project's settings.
        </p>
      )}
      <div className="form-actions">
        <button
          type="button"
          className="button"
          ref={capture ? undefined : takeFocus}
          onClick={capture ? forget : onClose}
        >
          {capture ? "Record another" : "Close"}
        </button>
        {capture && (
          <Link
            {...captureLink(project, capture)}
            className="button primary"
            ref={takeFocus}
            onClick={forget}
          >
            Open the capture
          </Link>
        )}
      </div>
    </>
  );
}
