/** The places that the palette can go to, besides those that the page itself offers. */

import { type NavigateOptions, useNavigate, useParams } from "@tanstack/react-router";
import { useAnswer } from "../api/client";
import { liveGraphsQuery } from "../api/live";
import { commitQuery, projectQuery, projectsQuery } from "../api/queries";
import { liveLink, modelLink, projectLink, reviewLink, sidesOf } from "../links";
import { parseRange, revisionLabel, splitTarget, WORKTREE } from "../names";
import { branchesOf } from "../project/Branches";
import { useModels } from "../project/useModels";
import { useView } from "../useView";
import type { Command } from "./registry";

export type Entry = Command & { group: string };

export function useDestinations(name: string | undefined, text: string) {
  const navigate = useNavigate();
  const project = name ?? "";
  const projects = useAnswer(projectsQuery, {});
  const read = useAnswer(projectQuery, { name: project }, !name);
  const found = read.data?.project;
  // The models are those of the revision on show, which in a review is its new side.
  const reviewed = parseRange(useParams({ strict: false })._splat ?? "");
  const rev = useView().search.rev ?? reviewed?.head ?? found?.defaultRevision;
  const listed = useModels(project, rev, !name || !rev);
  const followed = useAnswer(liveGraphsQuery, { project }, !name);
  const range = name ? parseRange(text) : null;
  const mayBeCommit = Boolean(name) && !range && /^\S{2,}$/.test(text);
  const looked = useAnswer(commitQuery, { project, rev: text }, !mayBeCommit);
  const commit = looked.data?.project.commit;

  const to = (group: string, title: string, detail: string, link: NavigateOptions): Entry => ({
    group,
    title,
    detail,
    run: () => void navigate(link),
  });
  const review = (title: string, detail: string, [base, head]: [string, string]) =>
    to("Compare", title, detail, reviewLink(project, base.trim(), head.trim()));
  return {
    /** A typed range can mean nothing else, so it comes first. */
    leading: range ? [review(`Review ${text}`, "Base...head", [range.base, range.head])] : [],
    /** Any word may name a commit, and the answer comes late, so it moves nothing by coming last. */
    trailing: commit ? [review(`Review commit ${text}`, commit.title, sidesOf(commit))] : [],
    entries: [
      ...(followed.data?.liveGraphs ?? []).map(({ id, model, branch }) =>
        to("Live graphs", splitTarget(model).name, `Live on ${branch}`, liveLink(project, id)),
      ),
      ...(listed.models ?? []).map(({ title, detail, target }) =>
        to("Models", title, detail, modelLink(project, { model: target, rev })),
      ),
      ...(found?.hasWorkingTree && found.commits.length > 0
        ? [review("Review working changes", "The files on disk, against HEAD", ["HEAD", WORKTREE])]
        : []),
      ...(found ? branchesOf(found) : []).map((branch) =>
        to("Branches", branch.name, "", projectLink(project, { rev: branch.name })),
      ),
      ...(found?.commits ?? []).map((each) =>
        to("Commits", each.title, revisionLabel(each.id), reviewLink(project, ...sidesOf(each))),
      ),
      ...(projects.data?.projects ?? []).map((each) =>
        to("Projects", each.name, "", projectLink(each.name)),
      ),
      to("Projects", "All projects", "", { to: "/" }),
    ],
    failed: projects.failed ?? read.failed ?? listed.failed,
    isLoading:
      !projects.data ||
      (Boolean(name) && !found) ||
      (Boolean(name) && !followed.data && !followed.failed) ||
      listed.isLoading ||
      (mayBeCommit && !looked.data && !looked.failed),
  };
}
