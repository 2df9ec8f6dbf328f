/** The places that the palette can go to, besides those that the page itself offers. */

import { type NavigateOptions, useNavigate, useParams } from "@tanstack/react-router";
import { useSession } from "../account/session";
import { useAnswer } from "../api/client";
import { liveGraphsQuery } from "../api/live";
import { projectNamesQuery } from "../api/projects";
import { commitQuery, projectQuery } from "../api/queries";
import { hasPulls, parsePullNumber, parsePullUrl } from "../hosts/forges";
import {
  capturesLink,
  liveLink,
  modelLink,
  projectLink,
  pullLink,
  reviewLink,
  settingsLink,
  sidesOf,
} from "../links";
import { parseRange, revisionLabel, splitTarget, WORKTREE } from "../names";
import { branchesOf } from "../project/revisions";
import { useModels } from "../project/useModels";
import { useView } from "../useView";
import type { Command } from "./registry";

export type Entry = Command & { group: string };

export function useDestinations(name: string | undefined, text: string) {
  const navigate = useNavigate();
  const { isAdmin } = useSession();
  const project = name ?? "";
  const projects = useAnswer(projectNamesQuery, {});
  const here = projects.data?.projects.find((each) => each.name === name);
  // Reading a project would wait for its first fetch.
  const isReady = here?.isReady ?? false;
  const read = useAnswer(projectQuery, { name: project }, !isReady);
  const found = read.data?.project;
  // The models are those of the revision on show, which in a review is its new side.
  const reviewed = parseRange(useParams({ strict: false })._splat ?? "");
  const rev = useView().search.rev ?? reviewed?.head ?? found?.defaultRevision;
  const followed = useAnswer(liveGraphsQuery, { project }, !name);
  const listed = useModels(project, rev, !isReady || !rev);
  const pasted = parsePullUrl(text);
  const number = here && hasPulls(here.forge) ? parsePullNumber(text) : undefined;
  const range = name && !pasted ? parseRange(text) : null;
  const mayBeCommit = isReady && !range && !pasted && /^\S{2,}$/.test(text);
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
  const pull = (which: number, detail: string, link: NavigateOptions) =>
    to("Pull requests", `Review pull request #${which}`, detail, link);
  return {
    /** A typed range or a pasted URL can mean nothing else, so it comes first. */
    leading: [
      ...(range ? [review(`Review ${text}`, "Base...head", [range.base, range.head])] : []),
      ...(pasted
        ? [pull(pasted.number, pasted.repository, { to: "/pull", search: { url: pasted.url } })]
        : []),
    ],
    /** Any word may name a commit, and the answer comes late, so it moves nothing by coming last. */
    trailing: [
      ...(number ? [pull(number, "", pullLink(project, number))] : []),
      ...(commit ? [review(`Review commit ${text}`, commit.title, sidesOf(commit))] : []),
    ],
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
      ...(here
        ? [to("Projects", "Captures", "Recorded forward calls", capturesLink(project))]
        : []),
      ...(here ? [to("Settings", "Project settings", "", settingsLink(project))] : []),
      ...(isAdmin ? [to("Settings", "Forge hosts", "", { to: "/admin/hosts" })] : []),
    ],
    failed: projects.failed ?? read.failed ?? listed.failed,
    isLoading:
      !projects.data ||
      (isReady && !found) ||
      (Boolean(name) && !followed.data && !followed.failed) ||
      listed.isLoading ||
      (mayBeCommit && !looked.data && !looked.failed),
  };
}
