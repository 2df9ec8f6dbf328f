/** What a review's changes and the differences of two captures are both listed with. */

import { useEffect, useRef } from "react";
import type { Field } from "../api/records";
import { describeField, fromDifference } from "../names";
import { OldNew } from "../ui/OldNew";

/** Gives the props of the button at an index. The current one is kept in view. */
export function useRowButtons(current: number | undefined, onChoose: (index: number) => void) {
  const chosen = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (current !== undefined) chosen.current?.scrollIntoView({ block: "nearest" });
  }, [current]);
  return (index: number) => ({
    ref: index === current ? chosen : undefined,
    className: "change",
    "aria-current": index === current || undefined,
    onClick: () => onChoose(index),
  });
}

/** A row has room for one field, so the others are only counted. */
export function FirstField({ fields: [field, ...others] }: { fields: readonly Field[] }) {
  if (!field) return null;
  return (
    <code className="change-note values" title={describeField(field)}>
      <span className="muted">{field.name} </span>
      <OldNew field={fromDifference(field)} />
      {others.length > 0 && <span className="muted"> and {others.length} more</span>}
    </code>
  );
}
