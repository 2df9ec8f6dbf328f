import { GitMerge, GitPullRequest, GitPullRequestClosed, GitPullRequestDraft } from "lucide-react";
import type { Pull } from "../api/pulls";

/** No colours: in a review, green and red mean added and removed. */
export const PULL_STATES = {
  OPEN: { label: "Open", Icon: GitPullRequest },
  DRAFT: { label: "Draft", Icon: GitPullRequestDraft },
  MERGED: { label: "Merged", Icon: GitMerge },
  CLOSED: { label: "Closed", Icon: GitPullRequestClosed },
};

export function stateOf({ state, isDraft }: Pick<Pull, "state" | "isDraft">) {
  return PULL_STATES[state === "OPEN" && isDraft ? "DRAFT" : state];
}
