import { Link } from "@tanstack/react-router";
import { GitBranch, GitCompareArrows } from "lucide-react";
import { useAnswer } from "../api/client";
import { commitQuery, type Project } from "../api/queries";
import { projectLink, reviewLink } from "../links";
import { mergeBase } from "../names";
import { useFirst } from "../ui/useFirst";
import { When } from "../ui/When";
import { useView } from "../useView";
import { branchesOf } from "./revisions";

const FIRST_BRANCHES = 4;

export function Branches({ project }: { project: Project }) {
  const branches = branchesOf(project);
  const { shown, left, showMore } = useFirst(branches, FIRST_BRANCHES);
  if (branches.length === 0) return null;
  return (
    <section aria-labelledby="branches">
      <div className="section-head">
        <h2 id="branches">Branches</h2>
        <span className="count">{branches.length.toLocaleString("en")}</span>
      </div>
      <ul className="rows">
        {shown.map(({ kind, name, commit }) => (
          <Branch key={`${kind} ${name}`} project={project} name={name} commit={commit} />
        ))}
        {left > 0 && (
          <li>
            <button type="button" className="row more" onClick={showMore}>
              More branches
            </button>
          </li>
        )}
      </ul>
    </section>
  );
}

function Branch({ project, name, commit }: { project: Project; name: string; commit: string }) {
  const { q } = useView().search;
  const { data } = useAnswer(commitQuery, { project: project.name, rev: commit });
  const tip = data?.project.commit;
  const { defaultBranch } = project;
  return (
    <li className="branch">
      <Link {...projectLink(project.name, { rev: name, q })} className="row">
        <GitBranch size={16} aria-hidden />
        <span className="row-text">
          <strong title={name}>{name}</strong>
          <span className="muted" title={tip?.title}>
            {tip && (
              <>
                <When date={tip.date} /> · <bdi>{tip.title}</bdi>
              </>
            )}
          </span>
        </span>
        {name === defaultBranch && <span className="count">default</span>}
      </Link>
      {defaultBranch && name !== defaultBranch && (
        <Link
          {...reviewLink(project.name, mergeBase(defaultBranch, name), name)}
          className="quiet-button"
          aria-label={`Changes on ${name}`}
          title={`Since it left ${defaultBranch}`}
        >
          <GitCompareArrows size={14} aria-hidden />
          Changes
        </Link>
      )}
    </li>
  );
}
