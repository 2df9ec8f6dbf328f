/** The ways from a model's page or a capture into a review of that model. */

import { Link, useNavigate } from "@tanstack/react-router";
import { FilePen, GitCommitVertical, GitCompareArrows } from "lucide-react";
import { useState } from "react";
import type { ViewSearch } from "../address";
import { useAnswer } from "../api/client";
import { commitQuery, projectQuery } from "../api/queries";
import { type Origin, reviewLink, sidesOf } from "../links";
import { EMPTY, isUncommitted, revisionLabel, WORKTREE } from "../names";
import { RevisionField } from "../project/RevisionField";
import { Disclosure } from "../ui/Disclosure";
import { Busy, Problem } from "../ui/Notice";
import { useView } from "../useView";

interface Props {
  project: string;
  rev: string;
  /** The model and the call that the review opens with. */
  subject: ViewSearch;
  /** Which page the review returns to, if not a model's. */
  origin?: Origin;
}

export function ReviewChanges(props: Props) {
  return (
    <Disclosure
      label="Review changes"
      buttonClass="quiet-button shrinking"
      summary={
        <>
          <GitCompareArrows size={14} aria-hidden />
          <span>Review changes</span>
        </>
      }
    >
      {() => <Choices {...props} />}
    </Disclosure>
  );
}

function Choices({ project: name, rev, subject, origin }: Props) {
  const navigate = useNavigate();
  const { search } = useView();
  const [other, setOther] = useState("");
  const read = useAnswer(projectQuery, { name });
  const latest = useAnswer(commitQuery, { project: name, rev: isUncommitted(rev) ? "HEAD" : rev });
  if (!read.data || !latest.data) {
    const failed = read.failed ?? latest.failed;
    return <section>{failed ? <Problem failed={failed} /> : <Busy>Reading history</Busy>}</section>;
  }
  const { project } = read.data;
  const { commit } = latest.data.project;
  const review = (base: string, head: string) => ({
    ...reviewLink(name, base, head, subject),
    state: { origin: { ...search, ...origin } },
  });
  return (
    <>
      <div className="ways">
        {project.hasWorkingTree && (
          <Link {...review(project.commits[0] ? "HEAD" : EMPTY, WORKTREE)} className="row">
            <FilePen size={16} aria-hidden />
            <span className="row-text">
              <strong>Working changes</strong>
              <span className="muted">The files on disk, against HEAD</span>
            </span>
          </Link>
        )}
        {commit && (
          <Link {...review(...sidesOf(commit))} className="row">
            <GitCommitVertical size={16} aria-hidden />
            <span className="row-text">
              <strong>Last commit</strong>
              <span className="muted">{commit.title}</span>
            </span>
            <code className="muted">{revisionLabel(commit.id)}</code>
          </Link>
        )}
      </div>
      <form
        className="against"
        onSubmit={(event) => {
          event.preventDefault();
          void navigate(review(other.trim(), rev));
        }}
      >
        <RevisionField
          label="Against another revision"
          project={project}
          value={other}
          onChange={setOther}
        />
        <button type="submit" className="button" disabled={!other.trim()}>
          Compare
        </button>
      </form>
    </>
  );
}
