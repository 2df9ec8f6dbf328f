import type { Project } from "../api/queries";
import { INDEX, WORKTREE } from "../names";

const REF_GROUPS = {
  BRANCH: "Branches",
  TAG: "Tags",
  REMOTE: "Remote branches",
  PULL_REQUEST: "Pull requests",
};

/** The revisions to offer wherever one is asked for. */
export function suggestedRevisions({ hasWorkingTree, refs, commits }: Project) {
  const local = [
    { revision: WORKTREE, detail: "Working tree: the files on disk" },
    { revision: INDEX, detail: "Staged files" },
  ];
  return [
    ...(hasWorkingTree ? local : []).map((each) => ({ ...each, group: "Local" })),
    ...refs.map(({ name, kind }) => ({ revision: name, detail: "", group: REF_GROUPS[kind] })),
    ...commits.map(({ id, title }) => ({
      revision: id.slice(0, 10),
      detail: title,
      group: "Commits",
    })),
  ];
}
