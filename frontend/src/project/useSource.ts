import { useEffect, useEffectEvent } from "react";
import { useAnswer, useLatest } from "../api/client";
import { type Job, jobsSubscription, projectSourceQuery } from "../api/projects";
import { useEvery } from "../watching";

const UNHEARD_SECONDS = 3;

export const isUnderWay = ({ state }: Job) => state === "WAITING" || state === "RUNNING";

/** The refresh that is running, else one that waits. */
export function currentRefresh(jobs: Job[] = []): Job | undefined {
  return jobs.findLast((job) => job.kind === "REFRESH" && isUnderWay(job));
}

/** Leaves out the polls. */
export function askedFor(jobs: Job[] = []): Job[] {
  return jobs.filter(({ isRoutine }) => !isRoutine);
}

export function lastRefresh(jobs: Job[] = []): Job | undefined {
  return jobs.find((job) => job.kind === "REFRESH" && !isUnderWay(job));
}

/** Where a project comes from and how its fetching goes, kept up to date. */
export function useSource(name: string) {
  const { data, failed, reread } = useAnswer(projectSourceQuery, { name });
  const live = useLatest(jobsSubscription, { project: name }, !data);
  const jobs = live.data?.jobs;
  // The subscription is refused once the project is removed, or closed to this reader.
  const ended = live.failed ? "refused" : lastRefresh(jobs)?.id;
  const readAgain = useEffectEvent(reread);
  // Also for the first that is heard of, which may have ended since the project was read.
  useEffect(() => {
    if (ended) readAgain();
  }, [ended]);
  // A proxy that passes no WebSockets must not leave a new project fetching for ever.
  useEvery(UNHEARD_SECONDS, () => !jobs && data?.project.isReady === false && reread());
  return { source: data?.project, jobs, failed, jobsFailed: live.failed };
}
