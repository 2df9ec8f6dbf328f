import { Link } from "@tanstack/react-router";
import { FilePen, GitCommitVertical } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAnswer } from "../api/client";
import { historyQuery, type Project } from "../api/queries";
import { reviewLink } from "../links";
import { EMPTY, revisionLabel, WORKTREE } from "../names";
import { Notice, Pending } from "../ui/Notice";
import { When } from "../ui/When";

const PAGE_SIZE = 15;

export function History({ project, revision }: { project: Project; revision: string }) {
  const isOnDisk = revision === WORKTREE;
  return (
    <section aria-labelledby="history">
      <div className="section-head">
        <h2 id="history">Recent commits</h2>
      </div>
      <ul className="rows">
        {isOnDisk && project.hasUncommittedChanges && (
          <ReviewRow
            project={project.name}
            base={project.commits[0] ? "HEAD" : EMPTY}
            head={WORKTREE}
          >
            <FilePen size={16} aria-hidden />
            <span className="row-text">
              <strong>Uncommitted changes</strong>
              <span className="muted">The files on disk, against HEAD</span>
            </span>
          </ReviewRow>
        )}
        <Page project={project.name} rev={isOnDisk ? "HEAD" : revision} after={null} />
      </ul>
    </section>
  );
}

/** One page of commits, and the pages after it once they are asked for. */
function Page({ project, rev, after }: { project: string; rev: string; after: string | null }) {
  const [wantsMore, setWantsMore] = useState(false);
  const { data, failed } = useAnswer(historyQuery, { project, rev, after, first: PAGE_SIZE });
  const commits = data?.project.commits;
  const last = commits?.at(-1);
  if (!commits || !last) {
    return (
      <li>
        {!commits && <Pending activity="Reading history" failed={failed} />}
        {commits && after === null && <Notice icon={GitCommitVertical} title="No commits yet" />}
      </li>
    );
  }
  return (
    <>
      {commits.map(({ id, title, author, date, parents }) => (
        <ReviewRow key={id} project={project} base={parents[0] ?? EMPTY} head={id}>
          <GitCommitVertical size={16} aria-hidden />
          <span className="row-text">
            <strong title={title}>{title}</strong>
            <span className="muted">
              <bdi>{author}</bdi> · <When date={date} />
            </span>
          </span>
          <code className="muted">{revisionLabel(id)}</code>
        </ReviewRow>
      ))}
      {wantsMore && <Page project={project} rev={rev} after={last.id} />}
      {!wantsMore && commits.length === PAGE_SIZE && last.parents.length > 0 && (
        <li>
          <button type="button" className="row more" onClick={() => setWantsMore(true)}>
            Older commits
          </button>
        </li>
      )}
    </>
  );
}

function ReviewRow(props: { project: string; base: string; head: string; children: ReactNode }) {
  const { project, base, head, children } = props;
  return (
    <li>
      <Link {...reviewLink(project, base, head)} className="row">
        {children}
      </Link>
    </li>
  );
}
