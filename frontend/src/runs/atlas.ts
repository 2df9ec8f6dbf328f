import type { Compared } from "../api/placements";
import type { Change, Difference } from "../api/records";
import { Atlas } from "../diagram/atlas";
import { withStableIds } from "../diagram/identities";

export function comparisonAtlas({ before, after, compareCaptures }: Compared): Atlas {
  const { diagram, document } = compareCaptures;
  return new Atlas(withStableIds(diagram), document.differences.map(asChange), {
    sources: { ...before.graph.sources, ...after.graph.sources },
    fields: document.differences.map(({ calls }) => calls.map(({ fields }) => fields)),
  });
}

/** Cards and the inspector know changes. With no spans of its own, the code follows its tiles. */
function asChange({ status, title, message, fields, calls }: Difference): Change {
  return {
    status,
    title,
    message,
    fields,
    kind: calls[0]?.kind ?? "operation",
    type: "",
    reasons: [],
    path: null,
    within: null,
    places: [],
    before: null,
    after: null,
    nodes: [],
    matchedByPlace: false,
    reached: null,
    throughCall: false,
  };
}
