import { getRouteApi } from "@tanstack/react-router";
import { VisuallyHidden } from "react-aria-components";
import { mayEditAs } from "../account/roles";
import { Edition, Reading, useAnswer } from "../api/client";
import type { Job } from "../api/projects";
import { commitQuery, type Project, projectQuery } from "../api/queries";
import { RecentCaptures } from "../captures/RecentCaptures";
import { hasPulls } from "../hosts/forges";
import { projectLink } from "../links";
import { LiveGraphs } from "../live/LiveGraphs";
import { canMove, isUncommitted } from "../names";
import { Branches } from "../project/Branches";
import { CompareForm } from "../project/CompareForm";
import { FirstFetch } from "../project/FirstFetch";
import { History } from "../project/History";
import { LocalReviews } from "../project/LocalReviews";
import { Models } from "../project/Models";
import { ProjectHead } from "../project/ProjectHead";
import { type Fetched, RefreshProblem } from "../project/Refresh";
import { RevisionChooser } from "../project/RevisionChooser";
import { askedFor, lastRefresh, useSource } from "../project/useSource";
import { PullRequests } from "../pulls/PullRequests";
import { CopyLink } from "../ui/CopyLink";
import { Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { useView } from "../useView";
import "./pages.css";

const route = getRouteApi("/p/$project");

export function ProjectPage() {
  const { project } = route.useParams();
  return (
    <Reading key={project}>
      <Followed name={project} />
    </Reading>
  );
}

/** Changes when a refresh ends, the project's first too, but not when the jobs are first heard of. */
const editionOf = (jobs: Job[] | undefined) => jobs && (lastRefresh(jobs)?.id ?? null);

/** The page is read again, in place, after each refresh of the project. */
function Followed({ name }: { name: string }) {
  const followed = useSource(name);
  return (
    <Edition value={editionOf(followed.jobs)}>
      <Overview name={name} {...followed} />
    </Edition>
  );
}

function Overview({ name, source, jobs, failed }: { name: string } & ReturnType<typeof useSource>) {
  const { search } = useView();
  const read = useAnswer(projectQuery, { name }, !source?.isReady);
  const project = read.data?.project;
  const revision = search.rev ?? project?.defaultRevision ?? "HEAD";
  const needsPin = canMove(revision) && !isUncommitted(revision);
  const tip = useAnswer(commitQuery, { project: name, rev: revision }, !project || !needsPin);
  const pinned = needsPin ? tip.data?.project.commit?.id : revision;
  return (
    <Screen
      title={name}
      project={name}
      actions={
        project &&
        pinned && (
          <CopyLink link={projectLink(name, { ...search, rev: pinned })} revisions={[pinned]} />
        )
      }
    >
      <div className="page">
        {source ? (
          <ProjectHead source={source} jobs={jobs}>
            {project && <RevisionChooser project={name} revision={revision} />}
          </ProjectHead>
        ) : (
          <VisuallyHidden elementType="h1">{name}</VisuallyHidden>
        )}
        {source?.isReady && <RefreshProblem source={source} />}
        {source?.isReady === false ? (
          <div className="rows">
            <FirstFetch source={source} jobs={jobs} />
          </div>
        ) : source && project ? (
          <Contents source={source} jobs={jobs} project={project} revision={revision} />
        ) : (
          <>
            <Pending activity="Reading the project" failed={failed ?? read.failed} />
            {/* They are kept in the store, so they outlast the repository. */}
            {read.failed && (
              <div className="column">
                <LiveGraphs project={name} mayEdit={false} />
                <RecentCaptures project={name} mayEdit={false} />
              </div>
            )}
          </>
        )}
      </div>
    </Screen>
  );
}

function Contents(props: Fetched & { project: Project; revision: string }) {
  const { source, jobs, project, revision } = props;
  // Models take long to find, and most refreshes bring nothing new. Files on disk have no ref.
  const commits = isUncommitted(revision) ? source.fetchedAt : JSON.stringify(project.refs);
  // Without a token a forge answers so few requests that the polls would use them all up.
  const pullsEdition = editionOf(source.hasToken ? jobs : jobs && askedFor(jobs));
  const models = (
    <div className="column">
      <LiveGraphs project={project.name} mayEdit={mayEditAs(source.role)} />
      <RecentCaptures project={project.name} mayEdit={mayEditAs(source.role)} />
      <Models project={project.name} revision={revision} />
    </div>
  );
  const history = (
    <>
      <Branches project={project} />
      <History key={revision} project={project} revision={revision} />
    </>
  );
  return (
    <Edition value={commits}>
      <CompareForm project={project} />
      <LocalReviews project={project} />
      <div className="columns">
        {models}
        {hasPulls(source.forge) ? (
          <>
            <Edition value={pullsEdition}>
              <PullRequests source={source} />
            </Edition>
            {history}
          </>
        ) : (
          <div className="column">{history}</div>
        )}
      </div>
    </Edition>
  );
}
