import { Link } from "@tanstack/react-router";
import { useState } from "react";
import type { HistoryEntry } from "../api/live";
import { plural, revisionLabel, splitTarget } from "../names";
import { When } from "../ui/When";
import { growthOf, isDoubt, type ReviewOf } from "./entries";

/** Of the largest count. A smaller step does not fill the height, as it would look like a cliff. */
const LEAST_SPAN = 0.1;

interface Props {
  /** Newest first. */
  entries: HistoryEntry[];
  call: string | null;
  reviewOf: ReviewOf;
}

/** The parameter count after each entry, in their order. The line breaks where none is proven. */
export function Plot({ entries: every, call, reviewOf }: Props) {
  // An unresolved edit takes no room, unless it leaves the count unknown.
  const entries = every.filter((entry) => !isDoubt(entry) || entry.parameters === null);
  const [pointed, setPointed] = useState<HistoryEntry>();
  const counts = entries.flatMap(({ parameters }) => parameters ?? []);
  const oldest = entries.findLast(({ parameters }) => parameters !== null);
  if (!oldest) return null;
  const known = [...counts, ...(oldest.parametersBefore === null ? [] : [oldest.parametersBefore])];
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const span = Math.max(most - least, most * LEAST_SPAN, 1);
  const heightOf = (count: number) => 50 + (100 * ((least + most) / 2 - count)) / span;
  const ordered = entries.slice(0, entries.indexOf(oldest) + 1).toReversed();
  const path = ordered.map(({ parameters, parametersBefore, call: own }, index) => {
    if (parameters === null) return "";
    // Counts of two calls are of two different models.
    const isJoined = ordered[index - 1]?.parameters != null && ordered[index - 1]?.call === own;
    const start = isJoined
      ? ""
      : `M${index} ${heightOf(index ? parameters : (parametersBefore ?? parameters))}`;
    return `${start}H${index + 0.5}V${heightOf(parameters)}H${index + 1}`;
  });
  const [newest] = entries;
  const counted = splitTarget(pointed?.call ?? call ?? "").name;
  return (
    <figure className="plot" aria-label="Parameter count">
      <figcaption>
        <span>Parameters</span>
        <code className="clipped" title={counted}>
          {counted}
        </code>
      </figcaption>
      <span className="plot-bound">
        {pointed?.parameters == null ? (
          [...new Set([least, most])].map((count) => count.toLocaleString("en")).join(" to ")
        ) : (
          <>
            <strong>{pointed.parameters.toLocaleString("en")}</strong>
            <When date={pointed.commit.date} />
          </>
        )}
      </span>
      <div className="plot-area" onPointerLeave={() => setPointed(undefined)}>
        <svg viewBox={`0 0 ${ordered.length} 100`} preserveAspectRatio="none" aria-hidden="true">
          <path d={path.join("")} />
        </svg>
        {ordered.map((entry) =>
          entry.parameters === null || entry.kind === "JUMP" ? (
            <span key={entry.id} />
          ) : (
            // The list below holds the same links, for the keyboard.
            <Link
              key={entry.id}
              {...reviewOf(entry)}
              tabIndex={-1}
              title={entry.commit.title}
              aria-label={`${plural(entry.parameters, "parameter")} at ${revisionLabel(entry.head)}`}
              data-level={ordered.length > 24 && !growthOf(entry) ? "" : undefined}
              onPointerEnter={() => setPointed(entry)}
            >
              <i style={{ top: `${heightOf(entry.parameters)}%` }} />
            </Link>
          ),
        )}
      </div>
      <span className="plot-bound plot-dates">
        <When date={oldest.commit.date} />
        {newest && newest !== oldest && <When date={newest.commit.date} />}
      </span>
    </figure>
  );
}
