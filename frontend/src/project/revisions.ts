import type { Project } from "../api/queries";
import { INDEX, WORKTREE } from "../names";

const KINDS = {
  LOCAL: { group: "Local", noun: "local" },
  BRANCH: { group: "Branches", noun: "branch" },
  TAG: { group: "Tags", noun: "tag" },
  REMOTE: { group: "Remote branches", noun: "remote branch" },
  PULL_REQUEST: { group: "Pull requests", noun: "pull request" },
  COMMIT: { group: "Commits", noun: "commit" },
};

/** The revisions to offer wherever one is asked for. */
export function suggestedRevisions({ hasWorkingTree, refs, commits }: Project) {
  const local = [
    { revision: WORKTREE, detail: "Working tree: the files on disk" },
    { revision: INDEX, detail: "Staged files" },
  ];
  return [
    ...(hasWorkingTree ? local : []).map((each) => ({ ...each, ...KINDS.LOCAL })),
    ...refs.map(({ name, kind }) => ({ revision: name, detail: "", ...KINDS[kind] })),
    ...commits.map(({ id, title }) => ({
      revision: id.slice(0, 10),
      detail: title,
      ...KINDS.COMMIT,
    })),
  ];
}

/** The default branch, then the newest. A remote one that only mirrors a local one is left out. */
export function branchesOf({ refs, defaultBranch }: Project) {
  const local = refs.filter(({ kind }) => kind === "BRANCH");
  const known = new Map(local.map(({ name, commit }) => [name, commit]));
  const remote = refs.filter(
    ({ kind, name, commit }) =>
      kind === "REMOTE" && known.get(name.slice(name.indexOf("/") + 1)) !== commit,
  );
  const isDefault = ({ name }: { name: string }) => Number(name === defaultBranch);
  return [...local, ...remote].sort((one, other) => isDefault(other) - isDefault(one));
}
