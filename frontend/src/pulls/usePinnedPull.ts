import { useNavigate } from "@tanstack/react-router";
import { useRef, useState } from "react";
import { NO_TILES } from "../address";
import { useAnswer, useAsk, useRefresh } from "../api/client";
import { projectSourceQuery } from "../api/projects";
import { pullQuery, pullRangeQuery, pullUpdatedQuery } from "../api/pulls";
import type { Revisions } from "../code/CodePane";
import { reviewLink } from "../links";
import { useAction } from "../ui/useAction";
import { useView } from "../useView";
import { useEvery } from "../watching";

const CHECK_SECONDS = 15;
/** Without a token, a forge answers few requests in an hour. */
const DESCRIPTION_SECONDS = { withToken: 25, without: 300 };

export type PinnedPull = ReturnType<typeof usePinnedPull>;

/** The pull request that a review is of, if any. The review stays on its commits until Refresh. */
export function usePinnedPull({ project, base, head }: Revisions) {
  const { search } = useView();
  const navigate = useNavigate();
  const ask = useAsk();
  const readAgain = useRefresh();
  const named = { project, number: search.pull ?? 0 };
  const about = useAnswer(pullQuery, named, !search.pull);
  const check = useAnswer(pullUpdatedQuery, { ...named, base, head }, !search.pull);

  // What the forge has said stays true on this page while it is out of reach.
  const [pull, setPull] = useState(about.data?.pullRequest);
  if (about.data && about.data.pullRequest !== pull) setPull(about.data.pullRequest);
  const [isUpdated, setUpdated] = useState(false);
  if (check.data && check.data.pullRequestUpdated !== isUpdated) setUpdated(!isUpdated);

  // The server shares one answer to the check among all open pages, but asks for each description.
  const source = useAnswer(projectSourceQuery, { name: project }, !search.pull).data?.project;
  const describedAt = useRef(Date.now());
  useEvery(CHECK_SECONDS, () => {
    check.reread();
    const lasts = DESCRIPTION_SECONDS[source?.hasToken ? "withToken" : "without"];
    if (!about.failed && Date.now() - describedAt.current < lasts * 1000) return;
    describedAt.current = Date.now();
    about.reread();
  });

  const refresh = useAction(async () => {
    const latest = (await ask(pullRangeQuery, named)).pullRequest;
    if (latest.base === base && latest.head === head) return readAgain();
    await navigate(reviewLink(project, latest.base, latest.head, { ...search, ...NO_TILES }));
  });
  return { number: search.pull, pull, isUpdated, refresh, error: check.failed?.error };
}
