/** Fetching a project again: the button, when it last went well, and why it did not. */

import { Link } from "@tanstack/react-router";
import { CloudOff, RefreshCw } from "lucide-react";
import { useState } from "react";
import { mayEditAs } from "../account/roles";
import { useMutate } from "../api/client";
import { type Job, refreshProjectMutation, type Source } from "../api/projects";
import { settingsLink } from "../links";
import { Banner } from "../ui/Banner";
import { BusyButton, Refused } from "../ui/Form";
import { Sentence } from "../ui/Sentence";
import { useAction } from "../ui/useAction";
import { Ago } from "../ui/When";
import { Progress } from "./Progress";
import { askedFor, currentRefresh } from "./useSource";

export interface Fetched {
  source: Source;
  /** Absent until the server has told of them. */
  jobs: Job[] | undefined;
}

/** The polls are left out, or the page would stir every minute. */
const shownRefresh = (jobs: Job[] | undefined) => currentRefresh(askedFor(jobs));

export function RefreshButton({ source, jobs, label = "Refresh" }: Fetched & { label?: string }) {
  const mutate = useMutate();
  const [before, setBefore] = useState<Job[]>();
  const { run, isPending, error } = useAction(async () => {
    await mutate(refreshProjectMutation, { project: source.name });
    setBefore(jobs);
  });
  // The subscription tells of the new job a moment after the mutation has made it.
  const isUnheard = jobs !== undefined && jobs === before;
  if (!mayEditAs(source.role)) return null;
  const isBusy = isPending || isUnheard || Boolean(shownRefresh(jobs));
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
  const job = shownRefresh(jobs);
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
      <p>
        <Sentence>{problem}</Sentence>
      </p>
      {url && fetchedAt && (
        <p>
          What you see was fetched <Ago date={fetchedAt} />. Layerdiff keeps trying.
        </p>
      )}
    </Banner>
  );
}
