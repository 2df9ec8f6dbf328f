import { Link, useNavigate } from "@tanstack/react-router";
import { GitMerge } from "lucide-react";
import type { Project } from "../api/queries";
import { reviewLink } from "../links";
import { INDEX, MERGE_BASE, WORKTREE } from "../names";
import { Chooser } from "../ui/Chooser";

const UNCOMMITTED = [
  { name: "Working changes", detail: "HEAD against the files on disk", range: ["HEAD", WORKTREE] },
  { name: "Staged", detail: "HEAD against the index", range: ["HEAD", INDEX] },
  { name: "Unstaged", detail: "The index against the files on disk", range: [INDEX, WORKTREE] },
] as const;

/** The comparisons that `layerdiff review` has options for. */
export function LocalReviews({ project }: { project: Project }) {
  const navigate = useNavigate();
  const branches = project.refs.filter(({ kind }) => kind === "BRANCH" || kind === "REMOTE");
  if (!project.hasWorkingTree) return null;
  return (
    <nav className="local-reviews" aria-label="Local changes">
      {UNCOMMITTED.map(({ name, detail, range: [base, head] }) => (
        <Link key={name} {...reviewLink(project.name, base, head)} className="chip" title={detail}>
          {name}
        </Link>
      ))}
      {project.commits.length > 0 && branches.length > 0 && (
        <Chooser
          label="Base branches"
          options={branches.map(({ name }) => ({ id: name, content: <code>{name}</code> }))}
          selected={undefined}
          onChoose={(branch) =>
            void navigate(reviewLink(project.name, MERGE_BASE + branch, "HEAD"))
          }
        >
          <GitMerge size={14} aria-hidden />
          Branch changes since…
        </Chooser>
      )}
    </nav>
  );
}
