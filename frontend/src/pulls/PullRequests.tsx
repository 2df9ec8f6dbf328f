import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useAnswer } from "../api/client";
import type { Source } from "../api/projects";
import { type ListedPull, type PullState, pullsQuery } from "../api/pulls";
import { pullLink } from "../links";
import { Segments } from "../ui/Fields";
import { Pending } from "../ui/Notice";
import { Ago } from "../ui/When";
import { useView } from "../useView";
import { OpenPull } from "./OpenPull";
import { PULL_STATES, stateOf } from "./states";
import { TokenLink } from "./TokenLink";
import "./pulls.css";

const [FIRST_PAGE, LATER_PAGE] = [5, 20];

const FILTERS = (["OPEN", "MERGED", "CLOSED"] as const).map((id) => ({
  id,
  label: PULL_STATES[id].label,
}));

export function PullRequests({ source }: { source: Source }) {
  const { search, update } = useView();
  const state = FILTERS.find(({ id }) => id.toLowerCase() === search.pulls)?.id ?? "OPEN";
  return (
    <section className="pulls" aria-labelledby="pulls">
      <div className="section-head">
        <h2 id="pulls">Pull requests</h2>
        <Segments
          label="State"
          options={FILTERS}
          value={state}
          onChange={(next) => update({ pulls: next === "OPEN" ? undefined : next.toLowerCase() })}
        />
      </div>
      <ul className="rows">
        <li className="pull-field">
          <OpenPull source={source} />
        </li>
        <Page key={state} source={source} state={state} after={null} />
      </ul>
    </section>
  );
}

/** One page of pull requests, and the pages after it once they are asked for. */
function Page({
  source,
  state,
  after,
}: {
  source: Source;
  state: PullState;
  after: number | null;
}) {
  const [wantsMore, setWantsMore] = useState(false);
  const size = after === null ? FIRST_PAGE : LATER_PAGE;
  // The one too many tells whether there is another page.
  const variables = { project: source.name, state, after, first: size + 1 };
  const { data, failed } = useAnswer(pullsQuery, variables);
  if (!data) {
    return (
      <li>
        <Pending activity="Reading pull requests" failed={failed}>
          <TokenLink source={source} failed={failed} />
        </Pending>
      </li>
    );
  }
  const pulls = data.pullRequests.slice(0, size);
  const last = pulls.at(-1);
  if (!last) {
    return (
      after === null && (
        <li className="setting-block muted">No {state.toLowerCase()} pull requests.</li>
      )
    );
  }
  return (
    <>
      {pulls.map((pull) => (
        <Row key={pull.number} project={source.name} pull={pull} />
      ))}
      {data.pullRequests.length > size &&
        (wantsMore ? (
          <Page source={source} state={state} after={last.number} />
        ) : (
          <li>
            <button type="button" className="row more" onClick={() => setWantsMore(true)}>
              Older pull requests
            </button>
          </li>
        ))}
    </>
  );
}

function Row({ project, pull }: { project: string; pull: ListedPull }) {
  const { number, title, author, isDraft, isFork, baseBranch, headBranch, updatedAt } = pull;
  const { Icon } = stateOf(pull);
  return (
    <li>
      <Link {...pullLink(project, number)} className="row">
        <Icon size={16} aria-hidden />
        <span className="row-text">
          <strong title={title}>{title}</strong>
          <span className="muted" title={`${headBranch} → ${baseBranch}`}>
            #{number} · <bdi>{author}</bdi> · updated <Ago date={updatedAt} />
          </span>
        </span>
        {isDraft && <span className="tag">Draft</span>}
        {isFork && <span className="tag">Fork</span>}
      </Link>
    </li>
  );
}
