import type { Compared } from "../api/placements";
import type { Change, Difference, Field } from "../api/records";
import { Atlas } from "../diagram/atlas";
import { isNewFault } from "../diagram/execution";
import { withStableIds } from "../diagram/identities";

export function comparisonAtlas({ before, after, compareCaptures }: Compared): Atlas {
  const { diagram, document } = compareCaptures;
  return new Atlas(withStableIds(diagram), document.differences.map(asChange), {
    sources: { ...before.graph.sources, ...after.graph.sources },
    fields: document.differences.map(({ calls }) =>
      calls.map(({ fields }) => withoutNewError(fields)),
    ),
  });
}

/** A card and the inspector already have the error that their call raised. */
function withoutNewError(fields: Field[]): Field[] {
  return fields.filter((field) => !(field.name === "error" && !field.before && isNewFault(field)));
}

/** Cards and the inspector know changes. With no spans of its own, the code follows its tiles. */
function asChange({ status, title, message, fields, calls }: Difference): Change {
  return {
    status,
    title,
    message,
    fields: withoutNewError(fields),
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
