import { FolderGit2 } from "lucide-react";
import { useSession } from "../account/session";
import { Reading, useAnswer } from "../api/client";
import { projectsQuery } from "../api/projects";
import { AddProject } from "../home/AddProject";
import { ProjectList } from "../home/ProjectList";
import { OpenPull } from "../pulls/OpenPull";
import { Notice, Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { useEvery } from "../watching";

const [FETCHING_SECONDS, RESTING_SECONDS] = [2, 60];

export function HomePage() {
  return (
    <Reading>
      <Screen title="Projects">
        <Home />
      </Screen>
    </Reading>
  );
}

function Home() {
  const { isAdmin } = useSession();
  const { data, failed, reread } = useAnswer(projectsQuery, {});
  const projects = data?.projects;
  const isFetching = projects?.some(({ isReady, problem }) => !isReady && !problem);
  useEvery(isFetching ? FETCHING_SECONDS : RESTING_SECONDS, reread);
  return (
    <div className="page narrow">
      <div className="home-head">
        <h1>Projects</h1>
        <AddProject />
      </div>
      <p className="lead">
        PyTorch models drawn from their source, with each change shown on the graph.
      </p>
      <div className="home-pull">
        <OpenPull />
      </div>
      {!projects && <Pending activity="Reading projects" failed={failed} />}
      {projects && projects.length > 0 && <ProjectList projects={projects} />}
      {projects?.length === 0 && (
        <div className="rows">
          <Notice icon={FolderGit2} title="No projects yet">
            <p>
              Add a git repository to draw its models, follow them on a branch and review its pull
              requests. {!isAdmin && "To join a project that is already here, ask its admin."}
            </p>
          </Notice>
        </div>
      )}
    </div>
  );
}
