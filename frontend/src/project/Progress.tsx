import { ProgressBar } from "react-aria-components";
import type { Job } from "../api/projects";
import "./project.css";

type Advance = Pick<Job, "state" | "step" | "done" | "total">;

function describeStep(job: Advance | undefined): string {
  if (job?.state === "WAITING") return "Waiting for a worker";
  const step = job?.step ?? "Starting";
  if (!job?.total) return step;
  return `${step}: ${(job.done ?? 0).toLocaleString("en")} of ${job.total.toLocaleString("en")}`;
}

/** How far a job is with its present step. */
export function Progress({ job }: { job: Advance | undefined }) {
  const text = describeStep(job);
  return (
    <ProgressBar
      className="progress"
      aria-label={job?.step ?? text}
      isIndeterminate={!job?.total}
      value={job?.done ?? 0}
      maxValue={job?.total || 1}
    >
      {({ percentage }) => (
        <>
          <span className="progress-track">
            <span style={{ width: percentage === undefined ? undefined : `${percentage}%` }} />
          </span>
          <span className="clipped">{text}</span>
        </>
      )}
    </ProgressBar>
  );
}
