import { Upload } from "lucide-react";
import type { ListedCapture } from "../api/captures";
import { stampOf } from "./wording";

/** Tells apart captures of one call. The icon keeps an id from being taken for a commit. */
export function Stamp({ capture }: { capture: ListedCapture }) {
  const { commit } = capture;
  return (
    <code
      className="revision stamp"
      title={commit ? "The commit that ran" : "The capture's id. It was uploaded, with no commit."}
    >
      {!commit && <Upload size={10} aria-label="Upload" role="img" />}
      {stampOf(capture)}
    </code>
  );
}
