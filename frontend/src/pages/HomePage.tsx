import { Link } from "@tanstack/react-router";
import { ChevronRight, FolderGit2 } from "lucide-react";
import { Reading, useAnswer } from "../api/client";
import { projectsQuery } from "../api/queries";
import { Notice, Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { When } from "../ui/When";
import "./pages.css";

export function HomePage() {
  return (
    <Reading>
      <Screen title="Projects">
        <div className="page narrow">
          <h1>Projects</h1>
          <p className="lead">
            PyTorch models drawn from their source, with each change shown on the graph.
          </p>
          <Projects />
        </div>
      </Screen>
    </Reading>
  );
}

function Projects() {
  const { data, failed } = useAnswer(projectsQuery, {});
  if (!data) return <Pending activity="Reading projects" failed={failed} />;
  if (data.projects.length === 0) {
    return (
      <Notice icon={FolderGit2} title="No projects yet">
        <p>
          Start the portal with <code>layerdiff serve REPO</code> to add one.
        </p>
      </Notice>
    );
  }
  return (
    <ul className="rows">
      {data.projects.map(({ name, commits: [latest] }) => (
        <li key={name}>
          <Link to="/p/$project" params={{ project: name }} className="row project-row">
            <FolderGit2 size={18} strokeWidth={1.75} aria-hidden />
            <span className="row-text">
              <strong>{name}</strong>
              <span className="muted">{latest?.title ?? "No commits yet"}</span>
            </span>
            <span className="muted">{latest && <When date={latest.date} />}</span>
            <ChevronRight size={15} aria-hidden />
          </Link>
        </li>
      ))}
    </ul>
  );
}
