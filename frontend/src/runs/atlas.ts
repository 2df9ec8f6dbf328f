import type { Compared } from "../api/placements";
import type { Change, Difference, Field } from "../api/records";
import { Atlas } from "../diagram/atlas";
import type { ShownField } from "../diagram/execution";
import { withStableIds } from "../diagram/identities";

/** With the fields marked that tell of a new failure. An argument may have the same name as those. */
export function markFaults(difference: Difference): Difference {
  if (!difference.aspects.some((aspect) => aspect === "status" || aspect === "call"))
    return difference;
  const calls = difference.calls.map((call) => ({ ...call, fields: marked(call.fields) }));
  return { ...difference, calls, fields: marked(difference.fields) };
}

function marked(fields: Field[]): ShownField[] {
  // How a call ended is listed after its arguments.
  const error = fields.findLast(({ name }) => name === "error");
  const isFault = (field: Field) =>
    field.name === "status"
      ? field.after === "failed" || field.after === "interrupted"
      : field === error && field.after !== null;
  return fields.map((field) => (isFault(field) ? { ...field, isNewFault: true } : field));
}

/** `differences` are those of the comparison, with their faults marked. */
export function comparisonAtlas(compared: Compared, differences: Difference[]): Atlas {
  const { before, after, compareCaptures } = compared;
  return new Atlas(withStableIds(compareCaptures.diagram), differences.map(asChange), {
    sources: { ...before.graph.sources, ...after.graph.sources },
    fields: differences.map(({ calls }) => calls.map(({ fields }) => withoutNewError(fields))),
  });
}

/** A card and the inspector already have the error that their call raised. */
function withoutNewError(fields: ShownField[]): Field[] {
  return fields.filter((field) => !(field.name === "error" && !field.before && field.isNewFault));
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
