import { getRouteApi } from "@tanstack/react-router";
import { Reading, useAnswer } from "../api/client";
import { commitQuery, projectQuery } from "../api/queries";
import { projectLink } from "../links";
import { canMove, isUncommitted } from "../names";
import { Branches } from "../project/Branches";
import { CompareForm } from "../project/CompareForm";
import { History } from "../project/History";
import { LocalReviews } from "../project/LocalReviews";
import { Models } from "../project/Models";
import { RevisionChooser } from "../project/RevisionChooser";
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
      <Overview name={project} />
    </Reading>
  );
}

function Overview({ name }: { name: string }) {
  const { search } = useView();
  const { data, failed } = useAnswer(projectQuery, { name });
  const project = data?.project;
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
        <div className="page-head">
          <h1>{name}</h1>
          {project && <RevisionChooser project={name} revision={revision} />}
        </div>
        {project ? (
          <>
            <CompareForm project={project} />
            <LocalReviews project={project} />
            <div className="columns">
              <Models project={name} revision={revision} />
              <div className="column">
                <Branches project={project} />
                <History key={revision} project={project} revision={revision} />
              </div>
            </div>
          </>
        ) : (
          <Pending activity="Reading the project" failed={failed} />
        )}
      </div>
    </Screen>
  );
}
