import type { HistoryEntry } from "../api/live";
import { OUTCOMES, OutcomeIcon } from "../weights/OutcomeIcon";

/** Warns that a checkpoint from before an entry is at risk. An unresolved one says so itself. */
export function CheckpointMark({ entry: { checkpoint, kind } }: { entry: HistoryEntry }) {
  if (!checkpoint || checkpoint === "LOADS") return null;
  if (checkpoint === "UNKNOWN" && kind === "UNRESOLVED") return null;
  return (
    <span className="live-checkpoint">
      <OutcomeIcon outcome={checkpoint} size={12} />
      Old checkpoint {OUTCOMES[checkpoint]}
    </span>
  );
}
