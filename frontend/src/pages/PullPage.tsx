/** The addresses that name a pull request. Each leads on to the review of its present commits. */

import { getRouteApi, Link, Navigate } from "@tanstack/react-router";
import { codeOf, Reading, useAnswer } from "../api/client";
import type { Source } from "../api/projects";
import { findPullQuery, pullRangeQuery } from "../api/pulls";
import { AddProject } from "../home/AddProject";
import { parsePullNumber } from "../hosts/forges";
import { projectLink, pullLink, reviewLink } from "../links";
import { FirstFetch } from "../project/FirstFetch";
import { useSource } from "../project/useSource";
import { TokenLink } from "../pulls/TokenLink";
import { Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { useView } from "../useView";
import { MissingPage } from "./ErrorPages";

const route = getRouteApi("/p/$project/pull/$number");

export function PullPage() {
  const { project, number: text } = route.useParams();
  const number = parsePullNumber(text);
  if (!number) return <MissingPage reason="A pull request's address ends in its number." />;
  return (
    <Reading key={project}>
      <Screen
        title={`Pull request #${number}`}
        project={project}
        heading={<h1>Pull request #{number}</h1>}
      >
        <WhenFetched project={project} number={number} />
      </Screen>
    </Reading>
  );
}

function WhenFetched({ project, number }: { project: string; number: number }) {
  const { source, jobs, failed } = useSource(project);
  if (!source) return <Pending activity="Reading the project" failed={failed} />;
  if (!source.isReady) return <FirstFetch source={source} jobs={jobs} />;
  return <Pin source={source} number={number} />;
}

function Pin({ source, number }: { source: Source; number: number }) {
  const { search } = useView();
  const { data, failed } = useAnswer(pullRangeQuery, { project: source.name, number });
  if (data) {
    const { base, head } = data.pullRequest;
    return (
      <Navigate {...reviewLink(source.name, base, head, { ...search, pull: number })} replace />
    );
  }
  return (
    <Pending activity="Fetching the pull request" failed={failed}>
      <TokenLink source={source} failed={failed} />
      <Link {...projectLink(source.name)} className="button">
        Back to the project
      </Link>
    </Pending>
  );
}

/** `/pull?url=...` */
export function PastedPullPage() {
  const { url } = useView().search;
  if (!url) return <MissingPage reason="This address needs a pull request's, as ?url=..." />;
  return (
    <Reading>
      <Screen title="Pull request" heading={<h1>Pull request</h1>}>
        <Find url={url} />
      </Screen>
    </Reading>
  );
}

function Find({ url }: { url: string }) {
  const { data, failed } = useAnswer(findPullQuery, { url });
  const found = data?.findPullRequest;
  if (found) return <Navigate {...pullLink(found.project, found.number)} replace />;
  return (
    <Pending activity="Finding its project" failed={failed}>
      {codeOf(failed?.error) === "NO_MATCHING_PROJECT" && <AddProject pullUrl={url} />}
    </Pending>
  );
}
