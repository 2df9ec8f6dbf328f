import { Link, useNavigate } from "@tanstack/react-router";
import { Check, GitBranch, type LucideIcon, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useAnswer } from "../api/client";
import { type HistoryEntry, type LiveGraph, liveHistoryQuery } from "../api/live";
import { useCommands } from "../commands/registry";
import { plural, revisionLabel } from "../names";
import { Switch } from "../ui/Fields";
import { Busy, Problem } from "../ui/Notice";
import { StatusIcon } from "../ui/Status";
import { When } from "../ui/When";
import { useOnChange } from "../watching";
import { growthOf, MARKS, type ReviewOf } from "./entries";
import { Plot } from "./Plot";

const MOST_ENTRIES = 1000;
/** While older commits are being read, the list is asked for again after this many. */
const COMMITS_PER_READING = 10;

const ICONS: Partial<Record<HistoryEntry["kind"], LucideIcon>> = {
  UNREADABLE: TriangleAlert,
  RESTORED: Check,
  JUMP: GitBranch,
};

interface Props {
  project: string;
  live: LiveGraph;
  reviewOf: ReviewOf;
}

export function History({ project, live, reviewOf }: Props) {
  const navigate = useNavigate();
  const variables = { project, id: live.id, first: MOST_ENTRIES };
  const { data, failed, reread } = useAnswer(liveHistoryQuery, variables);
  const progress = Math.ceil(live.unreadCommits / COMMITS_PER_READING);
  useOnChange(`${live.tip} ${live.revision} ${progress}`, reread);
  const every = data?.liveGraph.history ?? [];
  // In a large library, most of what a model may depend on is edited without changing it.
  const [showsUnresolved, setShowsUnresolved] = useState(true);
  const proven = every.filter(({ kind, revision }) => kind !== "UNRESOLVED" || revision !== null);
  const entries = showsUnresolved ? every : proven;
  useCommands(
    "Changes",
    entries.map((entry) => ({
      title: entry.commit.title,
      detail: entry.summary,
      run: () => void navigate(reviewOf(entry)),
    })),
  );
  const isWhole = data && live.unreadCommits === 0;
  return (
    <section className="live-history" aria-labelledby="live-history">
      <div className="pane-head">
        <h2 id="live-history">History</h2>
        {data && <span className="count">{every.length.toLocaleString("en")}</span>}
      </div>
      <div className="live-entries">
        <Plot entries={every} call={live.call} reviewOf={reviewOf} />
        {proven.length < every.length && (
          <Switch
            label={`Unresolved edits (${every.length - proven.length})`}
            isSelected={showsUnresolved}
            onChange={setShowsUnresolved}
          />
        )}
        <ol>
          {entries.map((entry) => (
            <Entry key={entry.id} entry={entry} reviewOf={reviewOf} />
          ))}
        </ol>
        {failed && <Problem failed={failed} />}
        {!data && !failed && <Busy>Reading the history</Busy>}
        {data && live.unreadCommits > 0 && (
          <p className="busy">
            <span className="spinner" />
            {plural(live.unreadCommits, "older commit")} to read
          </p>
        )}
        {isWhole && every.length === 0 && (
          <p className="muted">None of the commits that were read changed this model.</p>
        )}
        {isWhole && (live.isHistoryCut || every.length === MOST_ENTRIES) && (
          <p className="muted">Older commits are beyond the history's limit.</p>
        )}
      </div>
    </section>
  );
}

function Entry({ entry, reviewOf }: { entry: HistoryEntry; reviewOf: ReviewOf }) {
  const { commit, summary, revision } = entry;
  const { status, label } = MARKS[entry.kind];
  const Icon = ICONS[entry.kind];
  const growth = growthOf(entry);
  return (
    <li>
      <Link {...reviewOf(entry)} className="live-entry">
        <span role="img" aria-label={label} title={label}>
          {status && <StatusIcon status={status} />}
          {Icon && <Icon size={11} strokeWidth={2.5} aria-hidden />}
        </span>
        <strong className="clipped" title={commit.title}>
          {commit.title || "No message"}
        </strong>
        {growth && (
          <span className="live-growth" title="Parameters">
            {growth}
          </span>
        )}
        <span className="live-summary" title={summary}>
          {summary}
        </span>
        <span className="live-origin clipped muted" title={commit.author}>
          {revision !== null && `Rev. ${revision} · `}
          <code>{revisionLabel(entry.head)}</code> · <When date={commit.date} /> ·{" "}
          <bdi>{commit.author}</bdi>
        </span>
      </Link>
    </li>
  );
}
