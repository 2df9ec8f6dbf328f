import type { Change, ModelReview } from "../api/records";
import type { Atlas } from "../diagram/atlas";
import { nodeOf } from "../diagram/sides";

/** The module that a change happens in, such as `blocks.*.mlp`. Empty for the model itself. */
export function scopeOf(atlas: Atlas | null, change: Change, index: number): string {
  if (change.path !== null) return change.path.split(".").slice(0, -1).join(".");
  const [tile] = atlas?.tilesOf(index) ?? [];
  const frame = atlas?.find(tile?.parent ?? undefined);
  return (frame && nodeOf(frame, "diff").path) ?? "";
}

/** The fields that are short enough to quote in a line. */
export function quotedFields(change: Change) {
  return change.status === "modified" ? change.fields : [];
}

export function describeChange(change: Change): string {
  const values = quotedFields(change).map(
    ({ name, before, after }) => `${name}: ${before ?? "–"} → ${after ?? "–"}`,
  );
  return `${change.path || change.title} · ${[change.message, ...values].join(" · ")}`;
}

/** What to say of a model that has no changes to step through. */
export function describeModel({ status, renamedFrom }: ModelReview): string {
  switch (status) {
    case "added":
      return "This model is new.";
    case "removed":
      return "This model was removed.";
    case "renamed":
      return `Renamed from ${renamedFrom}.`;
    case "unchanged":
      return "No changes in this model.";
    default:
      return "No change is confirmed, and none is ruled out.";
  }
}
