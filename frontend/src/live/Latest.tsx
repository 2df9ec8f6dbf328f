import { Link, useNavigate } from "@tanstack/react-router";
import { GitCompareArrows } from "lucide-react";
import { useState } from "react";
import type { LiveGraph } from "../api/live";
import { useCommands } from "../commands/registry";
import { CheckpointMark } from "./CheckpointMark";
import type { ReviewOf } from "./entries";

/** The revision, and what began it. One that arrives while the page is open is marked. */
export function Latest({ live, reviewOf }: { live: LiveGraph; reviewOf: ReviewOf }) {
  const navigate = useNavigate();
  const [first] = useState(live.revision);
  const { revision, latestChange: change } = live;
  useCommands("Page", [
    change && { title: "Review the latest change", run: () => void navigate(reviewOf(change)) },
  ]);
  return (
    <div className="live-latest" data-new={revision > first || undefined}>
      <p role="status" aria-label="Revision">
        <strong>Revision {revision}</strong>{" "}
        {change ? (
          <span className="clipped" title={`${change.commit.title}\n${change.summary}`}>
            {change.summary}
          </span>
        ) : (
          revision === 1 && <span className="clipped muted">No change has arrived yet</span>
        )}
        {change && <CheckpointMark entry={change} />}
      </p>
      {change && (
        <Link {...reviewOf(change)} className="quiet-button" aria-label="Review the latest change">
          <GitCompareArrows size={14} aria-hidden />
          Review
        </Link>
      )}
    </div>
  );
}
