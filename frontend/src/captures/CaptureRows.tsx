import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { capturesQuery, type ListedCapture } from "../api/captures";
import { Edition, useAnswer } from "../api/client";
import { captureLink } from "../links";
import { flopCount, roughly } from "../names";
import { Pending } from "../ui/Notice";
import { useFocusHeir } from "../ui/useFocusHeir";
import { CaptureSummary } from "./CaptureSummary";
import { Keeping } from "./Keeping";
import { describeStamp, inputsOf, nameOf } from "./wording";

const PAGE_SIZE = 25;

interface Props {
  filter: { project: string; model: string | undefined; search: string };
  chosen: string[];
  onChoose: (capture: ListedCapture) => void;
  onDeleted: (id: string) => void;
  /** Shown if there is none. */
  children: ReactNode;
}

/** One page of captures, and the pages after it once they are asked for. */
export function CaptureRows({ after, ...props }: Props & { after?: string }) {
  const [wantsMore, setWantsMore] = useState(false);
  // The one more tells whether there is another page.
  const asked = { ...props.filter, after, first: PAGE_SIZE + 1 };
  const { data, failed } = useAnswer(capturesQuery, asked);
  // The rows stay while a search that is being typed is answered.
  const [kept, setKept] = useState(data);
  if (data && data !== kept) setKept(data);
  if (!kept || failed) {
    return (
      <li>
        <Pending activity="Reading captures" failed={failed} />
      </li>
    );
  }
  const captures = kept.captures.slice(0, PAGE_SIZE);
  const hasMore = kept.captures.length > PAGE_SIZE;
  if (captures.length === 0) return !after && <li>{props.children}</li>;
  return (
    <>
      {captures.map((capture) => (
        <Row key={capture.id} {...props} capture={capture} />
      ))}
      {hasMore && wantsMore && (
        // The next page starts at this one's last row, so it is read again only after this one.
        <Edition value={kept}>
          <CaptureRows {...props} after={captures.at(-1)?.id} />
        </Edition>
      )}
      {hasMore && !wantsMore && (
        <li>
          <button type="button" className="row more" onClick={() => setWantsMore(true)}>
            Older captures
          </button>
        </li>
      )}
    </>
  );
}

function Row(props: Props & { capture: ListedCapture }) {
  const { filter, capture, chosen, onChoose, onDeleted } = props;
  const heir = useFocusHeir();
  const { id, parameters, flops } = capture;
  return (
    <li className="capture-row" {...heir}>
      <label>
        <input
          type="checkbox"
          aria-label={`Compare ${nameOf(capture)} with inputs ${inputsOf(capture)}, ${describeStamp(capture)}`}
          checked={chosen.includes(id)}
          onChange={() => onChoose(capture)}
        />
      </label>
      <Link {...captureLink(filter.project, id)} className="row">
        <CaptureSummary capture={capture} />
        <span className="figure muted">{roughly(parameters, "parameter")}</span>
        <span className="figure muted">{flopCount(flops)}</span>
      </Link>
      <span className="capture-actions">
        <Keeping project={filter.project} capture={capture} onDeleted={() => onDeleted(id)} />
      </span>
    </li>
  );
}
