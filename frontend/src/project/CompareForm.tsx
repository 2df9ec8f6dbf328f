import { useNavigate } from "@tanstack/react-router";
import { ArrowRight } from "lucide-react";
import { type SyntheticEvent, useState } from "react";
import type { Project } from "../api/queries";
import { reviewLink } from "../links";
import { EMPTY, WORKTREE } from "../names";
import { RevisionField } from "./RevisionField";

/** Starts on the newest thing that there is to review. */
function suggest({ hasUncommittedChanges, commits: [latest] }: Project): [string, string] {
  if (!latest) return [EMPTY, WORKTREE];
  if (hasUncommittedChanges) return ["HEAD", WORKTREE];
  return [latest.parents.length > 0 ? "HEAD~1" : EMPTY, "HEAD"];
}

export function CompareForm({ project }: { project: Project }) {
  const navigate = useNavigate();
  const [[base, head], setRange] = useState(() => suggest(project));

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    void navigate(reviewLink(project.name, base.trim(), head.trim()));
  }

  return (
    <form className="compare" aria-label="Compare two revisions" onSubmit={submit}>
      <RevisionField
        label="Base"
        project={project}
        value={base}
        onChange={(value) => setRange([value, head])}
      />
      <ArrowRight size={16} aria-hidden />
      <RevisionField
        label="Head"
        project={project}
        value={head}
        onChange={(value) => setRange([base, value])}
      />
      <button type="submit" className="button primary" disabled={!base.trim() || !head.trim()}>
        Compare
      </button>
    </form>
  );
}
