import { Link } from "@tanstack/react-router";
import { capturesQuery } from "../api/captures";
import { useAnswer } from "../api/client";
import { captureLink, capturesLink } from "../links";
import { Problem } from "../ui/Notice";
import { CaptureIcon, CaptureSummary } from "./CaptureSummary";

const SHOWN = 3;

/** For a project's page. It needs only the store, so it works with the forge away. */
export function RecentCaptures({ project, mayEdit }: { project: string; mayEdit: boolean }) {
  const { data, failed } = useAnswer(capturesQuery, { project, search: "", first: SHOWN });
  const captures = data?.captures ?? [];
  if (!failed && captures.length === 0 && !mayEdit) return null;
  return (
    <section aria-labelledby="captures">
      <div className="section-head">
        <h2 id="captures">Captures</h2>
      </div>
      {failed ? (
        <Problem failed={failed} />
      ) : (
        <ul className="rows">
          {captures.map((capture) => (
            <li key={capture.id}>
              <Link {...captureLink(project, capture.id)} className="row">
                <CaptureIcon size={16} aria-hidden />
                <CaptureSummary capture={capture} />
              </Link>
            </li>
          ))}
          <li>
            <Link {...capturesLink(project)} className="row more">
              {data && captures.length === 0 ? "Add a recorded forward call" : "All captures"}
            </Link>
          </li>
        </ul>
      )}
    </section>
  );
}
