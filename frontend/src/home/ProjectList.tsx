import { Link } from "@tanstack/react-router";
import { BookMarked, ChevronRight, CircleAlert, FolderGit2, SearchX } from "lucide-react";
import { useState } from "react";
import type { ListedProject } from "../api/projects";
import { withoutScheme } from "../hosts/forges";
import { projectLink } from "../links";
import { matchesWords } from "../search";
import { Notice } from "../ui/Notice";
import { Search } from "../ui/Search";
import { Sentence } from "../ui/Sentence";
import { Ago } from "../ui/When";
import "./home.css";

/** Up to so many are taken in at a glance, and need no search. */
const FEW = 6;

const placeOf = ({ url, folder }: ListedProject) =>
  url ? withoutScheme(url) : (folder ?? "A folder on the server");

export function ProjectList({ projects }: { projects: ListedProject[] }) {
  const [query, setQuery] = useState("");
  const matching = projects
    .filter((project) => matchesWords(`${project.name} ${placeOf(project)}`, query))
    .sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }));
  return (
    <div className="project-list">
      {(projects.length > FEW || query) && (
        <Search label="Search projects" value={query} onChange={setQuery} />
      )}
      <ul className="rows" aria-label="Projects">
        {matching.map((project) => (
          <Row key={project.name} project={project} />
        ))}
        {matching.length === 0 && (
          <li>
            <Notice icon={SearchX} title="No project matches" />
          </li>
        )}
      </ul>
    </div>
  );
}

function Row({ project }: { project: ListedProject }) {
  const { name, url, isReady, problem, latestCommit } = project;
  const Icon = url ? BookMarked : FolderGit2;
  const summary = latestCommit?.title ?? problem ?? (isReady ? "No commit to show" : "Just added");
  return (
    <li>
      <Link {...projectLink(name)} className="row project-row">
        <Icon size={18} strokeWidth={1.75} aria-hidden />
        <span className="row-text">
          <span className="project-name">
            <strong className="clipped">{name}</strong>{" "}
            <span className="muted clipped">{placeOf(project)}</span>
          </span>
          <span className="muted" title={summary}>
            {summary === problem ? <Sentence>{summary}</Sentence> : summary}
          </span>
        </span>
        {problem && (
          <span className="badge" data-status={isReady ? "modified" : "error"} title={problem}>
            <CircleAlert size={11} strokeWidth={2.5} aria-hidden />
            {isReady ? "Refresh failed" : "Fetch failed"}
          </span>
        )}
        {!problem && !isReady && (
          <span className="busy">
            <span className="spinner" />
            Fetching
          </span>
        )}
        <span className="muted">{latestCommit && <Ago date={latestCommit.date} />}</span>
        <ChevronRight size={15} aria-hidden />
      </Link>
    </li>
  );
}
