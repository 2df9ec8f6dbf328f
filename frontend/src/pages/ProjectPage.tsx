import { getRouteApi } from "@tanstack/react-router";
import { GitBranch } from "lucide-react";
import { Reading, useAnswer } from "../api/client";
import { projectQuery } from "../api/queries";
import { revisionLabel } from "../names";
import { CompareForm } from "../project/CompareForm";
import { History } from "../project/History";
import { LocalReviews } from "../project/LocalReviews";
import { Models } from "../project/Models";
import { Chooser } from "../ui/Chooser";
import { Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { useView } from "../useView";
import "./pages.css";

const route = getRouteApi("/p/$project");

export function ProjectPage() {
  const { project } = route.useParams();
  return (
    <Screen title={project} project={project}>
      <Reading key={project}>
        <Overview name={project} />
      </Reading>
    </Screen>
  );
}

function Overview({ name }: { name: string }) {
  const { search, open } = useView();
  const { data, failed } = useAnswer(projectQuery, { name });
  const project = data?.project;
  const revision = search.rev ?? project?.defaultRevision ?? "HEAD";
  return (
    <div className="page">
      <div className="page-head">
        <h1>{name}</h1>
        {project && (
          <Chooser
            label="Revisions"
            options={[
              ...new Set([project.defaultRevision, ...project.refs.map((ref) => ref.name)]),
            ].map((id) => ({ id, content: revisionLabel(id) }))}
            selected={revision}
            onChoose={(id) => open({ rev: id })}
          >
            <GitBranch size={14} aria-hidden />
            {revisionLabel(revision)}
          </Chooser>
        )}
      </div>
      {project ? (
        <>
          <CompareForm project={project} />
          <LocalReviews project={project} />
          <div className="columns">
            <History key={revision} project={project} revision={revision} />
            <Models project={name} revision={revision} />
          </div>
        </>
      ) : (
        <Pending activity="Reading the project" failed={failed} />
      )}
    </div>
  );
}
