/** Fetching a project again: the button, when it last went well, and why it did not. */

import { Link } from "@tanstack/react-router";
import { CloudOff, RefreshCw } from "lucide-react";
import { useMutate } from "../api/client";
import { type Job, refreshProjectMutation, type Source } from "../api/projects";
import { settingsLink } from "../links";
import { mayEditAs } from "../names";
import { Banner } from "../ui/Banner";
import { BusyButton, Refused } from "../ui/Form";
import { useAction } from "../ui/useAction";
import { Ago } from "../ui/When";
import { Progress } from "./Progress";
import { currentRefresh } from "./useSource";

export interface Fetched {
  source: Source;
  /** Absent until the server has told of them. */
  jobs: Job[] | undefined;
}

/** The polls are left out, or the page would stir every minute. */
const askedFor = (jobs: Job[] = []) => currentRefresh(jobs.filter(({ isRoutine }) => !isRoutine));

export function RefreshButton({ source, jobs, label = "Refresh" }: Fetched & { label?: string }) {
  const mutate = useMutate();
  const { run, isPending, error } = useAction(() =>
    mutate(refreshProjectMutation, { project: source.name }),
  );
  if (!mayEditAs(source.role)) return null;
  const isBusy = isPending || Boolean(askedFor(jobs));
  return (
    <>
      <Refused error={error} />
      <BusyButton isPending={isBusy} onPress={() => run()}>
        {!isBusy && <RefreshCw size={12} aria-hidden />}
        {label}
      </BusyButton>
    </>
  );
}

export function Freshness({ source, jobs }: Fetched) {
  const job = askedFor(jobs);
  if (job) return <Progress job={job} />;
  if (!source.url) return null;
  return (
    <span className="muted">
      {source.fetchedAt ? (
        <>
          Fetched <Ago date={source.fetchedAt} />
        </>
      ) : (
        "Not fetched yet"
      )}
    </span>
  );
}

export function RefreshProblem({ source }: { source: Source }) {
  const { name, url, role, problem, fetchedAt } = source;
  if (!problem) return null;
  return (
    <Banner
      icon={CloudOff}
      title="The last refresh failed"
      actions={
        role === "ADMIN" && (
          <Link {...settingsLink(name)} className="button">
            Check settings
          </Link>
        )
      }
    >
      <p className="sentence">{problem}</p>
      {url && fetchedAt && (
        <p>
          This is the project as it was fetched <Ago date={fetchedAt} />. Layerdiff keeps trying.
        </p>
      )}
    </Banner>
  );
}
