import { getRouteApi } from "@tanstack/react-router";
import { Edition, Reading, useAnswer } from "../api/client";
import type { Source } from "../api/projects";
import { commitQuery, type Project, projectQuery } from "../api/queries";
import { hasPulls } from "../hosts/forges";
import { projectLink } from "../links";
import { LiveGraphs } from "../live/LiveGraphs";
import { canMove, isUncommitted, mayEditAs } from "../names";
import { Branches } from "../project/Branches";
import { CompareForm } from "../project/CompareForm";
import { FirstFetch } from "../project/FirstFetch";
import { History } from "../project/History";
import { LocalReviews } from "../project/LocalReviews";
import { Models } from "../project/Models";
import { ProjectHead } from "../project/ProjectHead";
import { RefreshProblem } from "../project/Refresh";
import { RevisionChooser } from "../project/RevisionChooser";
import { lastRefresh, useSource } from "../project/useSource";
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

/** The page is read again, in place, after each refresh of the project. */
function Followed({ name }: { name: string }) {
  const followed = useSource(name);
  return (
    <Edition value={lastRefresh(followed.jobs)?.id}>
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
          <h1>{name}</h1>
        )}
        {source?.isReady && <RefreshProblem source={source} />}
        {source?.isReady === false ? (
          <div className="rows">
            <FirstFetch source={source} jobs={jobs} />
          </div>
        ) : source && project ? (
          <Contents source={source} project={project} revision={revision} />
        ) : (
          <>
            <Pending activity="Reading the project" failed={failed ?? read.failed} />
            {/* They are kept in the store, so they outlast the repository. */}
            {read.failed && <LiveGraphs project={name} mayEdit={false} />}
          </>
        )}
      </div>
    </Screen>
  );
}

function Contents(props: { source: Source; project: Project; revision: string }) {
  const { source, project, revision } = props;
  // Models take long to find, and most refreshes bring nothing new. Files on disk have no ref.
  const commits = isUncommitted(revision) ? source.fetchedAt : JSON.stringify(project.refs);
  return (
    <>
      <CompareForm project={project} />
      <LocalReviews project={project} />
      <div className="columns">
        <div className="column">
          <LiveGraphs project={project.name} mayEdit={mayEditAs(source.role)} />
          <Edition value={commits}>
            <Models project={project.name} revision={revision} />
          </Edition>
        </div>
        <div className="column">
          {hasPulls(source.forge) && <PullRequests source={source} />}
          <Edition value={commits}>
            <Branches project={project} />
            <History key={revision} project={project} revision={revision} />
          </Edition>
        </div>
      </div>
    </>
  );
}
