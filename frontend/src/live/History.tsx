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
import { CheckpointMark } from "./CheckpointMark";
import { growthOf, isDoubt, MARKS, type ReviewOf, shortTitle } from "./entries";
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
  const proven = every.filter((entry) => !isDoubt(entry));
  const doubts = every.length - proven.length;
  const [choice, setChoice] = useState<boolean>();
  // Where they are the majority, they would bury the changes.
  const showsUnresolved = choice ?? doubts <= proven.length;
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
        {doubts > 0 && (
          <Switch
            label={`${plural(doubts, "unresolved edit")} ${showsUnresolved ? "shown" : "hidden"}`}
            isSelected={showsUnresolved}
            onChange={setChoice}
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
  // A jump is no commit: the entries under it hold the commits that it brought, with their counts.
  const isJump = entry.kind === "JUMP";
  const growth = !isJump && growthOf(entry);
  return (
    <li>
      <Link {...reviewOf(entry)} className="live-entry" data-jump={isJump || undefined}>
        <span role="img" aria-label={label} title={label}>
          {status && <StatusIcon status={status} />}
          {Icon && <Icon size={11} strokeWidth={2.5} aria-hidden />}
        </span>
        <strong title={isJump ? undefined : commit.title}>
          {isJump ? label : shortTitle(commit.title)}
        </strong>
        {growth && (
          <span className="live-growth" title="Parameters">
            {growth}
          </span>
        )}
        <span className="live-summary" title={summary}>
          {summary}
        </span>
        <CheckpointMark entry={entry} />
        <span className="live-origin clipped muted" title={isJump ? undefined : commit.author}>
          {revision !== null && `Rev. ${revision} · `}
          {isJump ? (
            <code>
              {revisionLabel(entry.base)} → {revisionLabel(entry.head)}
            </code>
          ) : (
            <>
              <code>{revisionLabel(entry.head)}</code> · <When date={commit.date} /> ·{" "}
              <bdi>{commit.author}</bdi>
            </>
          )}
        </span>
      </Link>
    </li>
  );
}
