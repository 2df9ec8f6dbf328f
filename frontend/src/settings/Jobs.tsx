import type { Failed } from "../api/client";
import type { Job } from "../api/projects";
import { plural } from "../names";
import { Progress } from "../project/Progress";
import { isUnderWay } from "../project/useSource";
import { Pending } from "../ui/Notice";
import { Sentence } from "../ui/Sentence";
import { Section, Setting, SettingBlock } from "../ui/Settings";
import { useFirst } from "../ui/useFirst";
import { Ago } from "../ui/When";

const FIRST_JOBS = 4;

const TITLES: Record<Job["kind"], string> = {
  REFRESH: "Refresh",
  PULL_REQUESTS: "Review pull requests",
  HISTORY: "Read the history of live graphs",
  CAPTURE: "Record a capture",
};

export function Jobs({ jobs, failed }: { jobs: Job[] | undefined; failed: Failed | undefined }) {
  const { shown, left, showMore } = useFirst(jobs ?? [], FIRST_JOBS);
  return (
    <Section title="Recent jobs">
      {!jobs && <Pending activity="Reading jobs" failed={failed} />}
      {jobs?.length === 0 && (
        <SettingBlock>
          <p className="muted">No job has run yet.</p>
        </SettingBlock>
      )}
      {shown.map((job) => (
        <Row key={job.id} job={job} />
      ))}
      {left > 0 && (
        <button type="button" className="row more" onClick={showMore}>
          Older jobs
        </button>
      )}
    </Section>
  );
}

function Row({ job }: { job: Job }) {
  const { kind, isRoutine, state, error, attempts, createdAt, finishedAt } = job;
  return (
    <Setting
      title={TITLES[kind]}
      detail={
        <>
          <p>
            {isUnderWay(job) ? "Asked for" : "Ended"} <Ago date={finishedAt ?? createdAt} />
            {isRoutine && " · automatic"}
            {attempts > 1 && ` · ${plural(attempts, "attempt")}`}
          </p>
          {error && (
            <p>
              <Sentence>{error}</Sentence>
            </p>
          )}
        </>
      }
    >
      {isUnderWay(job) && <Progress job={job} />}
      {state === "SUCCEEDED" && <span className="tag">Done</span>}
      {state === "FAILED" && (
        <span className="tag" data-status="error">
          Failed
        </span>
      )}
    </Setting>
  );
}
