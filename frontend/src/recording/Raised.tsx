import { Link } from "@tanstack/react-router";
import { CircleAlert } from "lucide-react";
import { useCapture } from "../captures/useCapture";
import { describeFailure } from "../diagram/execution";
import { captureLink } from "../links";
import { placeLabel } from "../names";

/** What a recorded call raised, and the way to what ran until then. */
export function Raised({ project, id }: { project: string; id: string }) {
  const error = useCapture(project, id).opened?.culprit?.after?.execution?.error;
  return (
    <div className="problem recording-raised" role="alert">
      <CircleAlert size={13} aria-hidden />
      <div>
        <p>The call raised an error{error && ` at ${placeLabel(error.span)}`}.</p>
        {error && <code>{describeFailure(error)}</code>}
        <Link {...captureLink(project, id)} className="text-link">
          Open the partial capture
        </Link>
      </div>
    </div>
  );
}
