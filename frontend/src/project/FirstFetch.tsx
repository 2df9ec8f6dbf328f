import { CloudDownload, CloudOff } from "lucide-react";
import { withoutScheme } from "../hosts/forges";
import { RemoveProject } from "../settings/RemoveProject";
import { ChangeToken } from "../settings/Token";
import { Notice } from "../ui/Notice";
import { Sentence } from "../ui/Sentence";
import { Progress } from "./Progress";
import { type Fetched, RefreshButton } from "./Refresh";
import { currentRefresh, lastRefresh } from "./useSource";

/** Stands in for a project that has never been fetched. */
export function FirstFetch({ source, jobs }: Fetched) {
  const { url, role, problem } = source;
  const job = currentRefresh(jobs);
  // The job says so a moment before the project does.
  const hasSucceeded = lastRefresh(jobs)?.state === "SUCCEEDED";
  // A poll that tries again must not take the reason, or a half-typed token, off the screen.
  const hasFailed = problem !== null && (!job || job.isRoutine) && !hasSucceeded;
  if (!hasFailed) {
    return (
      <Notice icon={CloudDownload} title="Fetching the repository">
        <p>{withoutScheme(url ?? "")}</p>
        <Progress job={job} />
        <p>You can leave this page: the fetch goes on.</p>
      </Notice>
    );
  }
  return (
    <Notice icon={CloudOff} title="The repository could not be fetched" role="alert">
      <p>
        <Sentence>{problem}</Sentence>
      </p>
      {role !== "ADMIN" && <p>An admin of the project can change its token, or remove it.</p>}
      <div className="notice-actions">
        <RefreshButton source={source} jobs={jobs} label="Try again" />
        {role === "ADMIN" && (
          <>
            <ChangeToken source={source} />
            <RemoveProject source={source} />
          </>
        )}
      </div>
    </Notice>
  );
}
