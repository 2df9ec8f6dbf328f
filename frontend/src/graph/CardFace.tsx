import { ASSUMED, type Face, STATUS_LABELS, UNREACHED } from "../diagram/face";
import type { Mode } from "../diagram/sides";
import { describeField } from "../names";
import { emblemOf } from "../theme/families";
import { FaultBadge } from "../ui/Fault";
import { Glyph } from "../ui/Glyph";
import { Meter } from "../ui/Meter";
import { OldNew, Unset } from "../ui/OldNew";
import { Badge } from "../ui/Status";

/** The text of a card, or of a frame's header. diagram/size.ts reserves the room for it. */
export function CardFace({ face, mode }: { face: Face; mode: Mode }) {
  return (
    <>
      <span className="card-head">
        <Glyph emblem={emblemOf(face.node)} />
        <span className="card-names">
          <span className="card-title">
            <strong title={face.title}>{face.title}</strong>
            {face.times && (
              <span className="times" title={face.times}>
                {face.times}
              </span>
            )}
          </span>
          <span className="card-caption" title={face.node.type}>
            {face.caption}
            {face.remark && <i title={ASSUMED}> · {face.remark}</i>}
            {face.parameters && ` · ${face.parameters}`}
          </span>
        </span>
        {face.status && <Badge status={face.status}>{face.label}</Badge>}
        {face.fault && <FaultBadge fault={face.fault} />}
        {face.within.map(([status, count]) => (
          <Badge key={status} status={status} title={`${STATUS_LABELS[status]} inside: ${count}`}>
            {count}
          </Badge>
        ))}
      </span>
      {face.summary.map((line, index) => (
        <span key={index} className="card-line" title={face.summary.join(" ")}>
          {line}
        </span>
      ))}
      {face.guards.map((guard) => (
        <span key={guard} className="card-line guard" title={guard}>
          {guard}
        </span>
      ))}
      {face.isUnreached && mode === "diff" && <i className="card-line remark">{UNREACHED}</i>}
      {face.shapes.map((shape, index) => (
        <span key={index} className="card-line shape" title={shape}>
          <span>{shape}</span>
          {index === 0 && <i className="remark">inferred</i>}
        </span>
      ))}
      {face.tensors.map(({ label, shape, dtype, path }, index) => (
        <span key={index} className="card-line tensor" title={path}>
          <small>{label}</small>
          {shape && <span>{shape}</span>}
          {dtype}
        </span>
      ))}
      {face.undrawn && <i className="card-line remark">{face.undrawn}</i>}
      {face.error.map((line, index) => (
        <span key={index} className="card-line error" title={face.error.join(" ")}>
          {line}
        </span>
      ))}
      {face.amount && <span className="card-line amount">{face.amount}</span>}
      {face.share && (
        <span className="card-line share">
          <Meter fraction={face.share.fraction} />
          {face.share.label}
        </span>
      )}
      {face.fields.length > 0 && (
        <span className="card-fields">
          {face.fields.map((field) => (
            <span
              key={`${field.name}:${field.before}:${field.after}`}
              className="card-field"
              data-stacked={field.stacked || undefined}
              title={describeField(field)}
            >
              <span className="muted">{field.name} </span>
              {mode === "diff" ? <OldNew field={field} /> : <span>{field[mode] ?? <Unset />}</span>}
            </span>
          ))}
          {face.moreFields > 0 && (
            <span className="card-field muted">and {face.moreFields} more</span>
          )}
        </span>
      )}
    </>
  );
}
