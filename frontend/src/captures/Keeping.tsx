/** Downloading and deleting a stored capture. */

import { Download, Trash2 } from "lucide-react";
import { deleteCaptureMutation, type ListedCapture } from "../api/captures";
import { codeOf, useMutate } from "../api/client";
import { captureFileAddress } from "../api/transfers";
import { Confirm } from "../ui/Dialog";
import { When } from "../ui/When";
import { describeStamp, inputsOf, nameOf } from "./wording";

interface Props {
  project: string;
  capture: ListedCapture;
  onDeleted: () => unknown;
}

export function Keeping({ project, capture, onDeleted }: Props) {
  const mutate = useMutate();
  const name = nameOf(capture);
  async function remove() {
    await mutate(deleteCaptureMutation, { project, id: capture.id }).catch((error) => {
      // Someone else was first, which leaves things as the reader wants them.
      if (codeOf(error) !== "NOT_FOUND") throw error;
    });
    await onDeleted();
  }
  return (
    <>
      <a
        className="icon-button"
        href={captureFileAddress(project, capture.id)}
        download
        aria-label={`Download ${name}, ${describeStamp(capture)}`}
        title="Download"
      >
        <Download size={16} aria-hidden />
      </a>
      {capture.canDelete && (
        <Confirm
          label={
            <span className="icon-label" title="Delete">
              <Trash2 size={16} aria-hidden />
            </span>
          }
          name={`Delete ${name}, ${describeStamp(capture)}`}
          buttonClass="icon-button"
          title="Delete this capture?"
          action="Delete"
          onConfirm={remove}
        >
          The capture of <code>{name}</code> with <code>{inputsOf(capture)}</code> (
          {describeStamp(capture)}), stored by <bdi>{capture.author}</bdi> on{" "}
          <When date={capture.createdAt} />, is deleted for everyone. Links to it will no longer
          open.
        </Confirm>
      )}
    </>
  );
}
