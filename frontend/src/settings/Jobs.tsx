import { Link } from "@tanstack/react-router";
import { captureEndingQuery } from "../api/captures";
import { type Failed, useAnswer } from "../api/client";
import type { Job } from "../api/projects";
import { captureLink } from "../links";
import { plural, splitTarget } from "../names";
import { Progress } from "../project/Progress";
import { isUnderWay } from "../project/useSource";
import { Pending } from "../ui/Notice";
import { Sentence } from "../ui/Sentence";
import { NoRows, Section, Setting } from "../ui/Settings";
import { useFirst } from "../ui/useFirst";
import { Ago } from "../ui/When";

const FIRST_JOBS = 4;

const TITLES: Record<Job["kind"], string> = {
  REFRESH: "Refresh",
  PULL_REQUESTS: "Review pull requests",
  HISTORY: "Read the history of live graphs",
  CAPTURE: "Record a capture",
};

function titleOf({ kind, argument }: Job): string {
  if (kind !== "CAPTURE") return TITLES[kind];
  return `${TITLES[kind]} of ${splitTarget(JSON.parse(argument).model).name}`;
}

interface Props {
  project: string;
  jobs: Job[] | undefined;
  failed: Failed | undefined;
}

export function Jobs({ project, jobs, failed }: Props) {
  const { shown, left, showMore } = useFirst(jobs ?? [], FIRST_JOBS);
  return (
    <Section title="Recent jobs">
      {!jobs && <Pending activity="Reading jobs" failed={failed} />}
      {jobs?.length === 0 && <NoRows>No job has run yet.</NoRows>}
      {shown.map((job) => (
        <Row key={job.id} project={project} job={job} />
      ))}
      {left > 0 && (
        <button type="button" className="row more" onClick={showMore}>
          Older jobs
        </button>
      )}
    </Section>
  );
}

function Row({ project, job }: { project: string; job: Job }) {
  const { isRoutine, state, error, result, attempts, createdAt, finishedAt } = job;
  const ending = useAnswer(captureEndingQuery, { project, id: result ?? "" }, !result);
  const hasRaised = ending.data?.capture.failed;
  return (
    <Setting
      title={titleOf(job)}
      detail={
        <>
          <p>
            {isUnderWay(job) ? "Asked for" : "Ended"} <Ago date={finishedAt ?? createdAt} />
            {isRoutine && " · automatic"}
            {attempts > 1 && ` · ${plural(attempts, "attempt")}`}
          </p>
          {hasRaised && <p>The call raised an error, so its capture is partial.</p>}
          {error && (
            <p>
              <Sentence>{error}</Sentence>
            </p>
          )}
        </>
      }
    >
      {isUnderWay(job) && <Progress job={job} />}
      {result && (
        <Link {...captureLink(project, result)} className="text-link">
          Open
        </Link>
      )}
      {state === "SUCCEEDED" && !hasRaised && <span className="tag">Done</span>}
      {(state === "FAILED" || hasRaised) && (
        <span className="tag" data-status="error">
          Failed
        </span>
      )}
    </Setting>
  );
}
