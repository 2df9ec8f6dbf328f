import type { Overlaid } from "../api/placements";
import type { Review } from "../api/queries";
import type { ModelDiff } from "../api/records";
import { Atlas } from "../diagram/atlas";
import { withStableIds } from "../diagram/identities";

const SIDES = { BEFORE: "before", AFTER: "after" } as const;

/** Null if neither side could be read. */
export function sourceAtlas({ diagram, model }: ModelDiff): Atlas | null {
  return diagram.tiles.length > 0 ? new Atlas(withStableIds(diagram), model.changes) : null;
}

export function captureAtlas(
  { model }: ModelDiff,
  { captureOverlay: { diagram, side, placements, sources } }: Overlaid,
  files: Review["files"],
): Atlas {
  // A change may be in a file that did not run, which is the project's all the same.
  const spans = model.changes.flatMap(({ before, after }) => [before, after]);
  const paths = [...files.map(({ path }) => path), ...spans.flatMap((span) => span?.file ?? [])];
  return new Atlas(withStableIds(diagram), model.changes, {
    sources: { ...Object.fromEntries(paths.map((path) => [path, ""])), ...sources },
    placed: {
      side: side && SIDES[side],
      reasons: placements.map(({ explanation }) => explanation),
    },
  });
}
