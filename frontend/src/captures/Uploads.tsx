import { Link } from "@tanstack/react-router";
import { Check, CircleAlert, Upload as UploadIcon, X } from "lucide-react";
import { Button, FileTrigger } from "react-aria-components";
import { captureLink } from "../links";
import { IconButton } from "../ui/IconButton";
import { Sentence } from "../ui/Sentence";
import { isUnderWay, type Upload, useDrop } from "./useUploads";

/** The button that chooses files. While it is on the page, they can be dropped anywhere too. */
export function UploadButton({ onFiles }: { onFiles: (files: File[]) => void }) {
  const isHeldAbove = useDrop(onFiles);
  return (
    <>
      <FileTrigger allowsMultiple onSelect={(files) => onFiles([...(files ?? [])])}>
        <Button className="button">
          <UploadIcon size={13} aria-hidden />
          Upload
        </Button>
      </FileTrigger>
      {isHeldAbove && (
        <div className="drop-veil">
          <UploadIcon size={24} strokeWidth={1.75} aria-hidden />
          Drop capture files to store them
        </div>
      )}
    </>
  );
}

interface Props {
  project: string;
  uploads: Upload[];
  onDismiss: (upload: Upload) => void;
}

export function Uploads({ project, uploads, onDismiss }: Props) {
  return (
    <div role="log" aria-label="Uploads">
      {uploads.length > 0 && (
        <ul className="rows uploads">
          {uploads.map((upload) => {
            const { key, name, stored, refusal } = upload;
            return (
              <li key={key} className="setting" data-refused={refusal !== undefined || undefined}>
                {isUnderWay(upload) && <span className="spinner" />}
                {stored && <Check size={16} aria-hidden />}
                {refusal !== undefined && <CircleAlert size={16} aria-hidden />}
                <div className="setting-text">
                  <strong>{name}</strong>
                  <div className="muted">
                    <Sentence>{refusal ?? stateOf(upload)}</Sentence>
                  </div>
                </div>
                <div className="setting-controls">
                  {stored && (
                    <Link {...captureLink(project, stored.id)} className="button">
                      Open
                    </Link>
                  )}
                  {!isUnderWay(upload) && (
                    <IconButton icon={X} label="Dismiss" onPress={() => onDismiss(upload)} />
                  )}
                </div>
              </li>
            );
          })}
        </ul>
      )}
    </div>
  );
}

function stateOf({ stored }: Upload): string {
  if (!stored) return "Uploading…";
  return stored.alreadyStored ? "Already stored" : "Stored";
}
