import { useEffect, useEffectEvent, useRef, useState } from "react";
import { messageOf } from "../api/client";
import { type Stored, uploadCapture } from "../api/transfers";

/** It is under way while it has neither `stored` nor `refusal`. */
export interface Upload {
  key: number;
  name: string;
  stored?: Stored;
  refusal?: string;
}

let made = 0;

/** Sends files one after another, and keeps what became of each. */
export function useUploads(project: string, onStored: () => void) {
  const [uploads, setUploads] = useState<Upload[]>([]);
  const queue = useRef(Promise.resolve());
  function add(files: File[]) {
    const started = files.map((file) => ({ key: ++made, name: file.name, file }));
    setUploads((all) => [...all.filter(isUnderWay), ...started]);
    for (const { file, ...upload } of started) {
      queue.current = queue.current.then(async () => {
        const ended: Upload = await uploadCapture(project, file).then(
          (stored) => ({ ...upload, stored }),
          (error) => ({ ...upload, refusal: messageOf(error) }),
        );
        setUploads((all) => all.map((each) => (each.key === ended.key ? ended : each)));
        if (ended.stored) onStored();
      });
    }
  }
  const dismiss = (which: (upload: Upload) => boolean) =>
    setUploads((all) => all.filter((each) => !which(each)));
  return { uploads, add, dismiss };
}

export const isUnderWay = ({ stored, refusal }: Upload) => !stored && refusal === undefined;

/** Takes files that are dropped anywhere on the page. Returns whether some are held above it. */
export function useDrop(onFiles: (files: File[]) => void): boolean {
  // Entering a child comes before leaving its parent, so only a count tells of leaving the page.
  const [depth, setDepth] = useState(0);
  const onDrop = useEffectEvent(onFiles);
  useEffect(() => {
    const stopped = new AbortController();
    function on(
      name: "dragenter" | "dragover" | "dragleave" | "drop",
      run?: (files: FileList) => void,
    ) {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        run?.(event.dataTransfer.files);
      };
      window.addEventListener(name, listener, { signal: stopped.signal });
    }
    on("dragenter", () => setDepth((now) => now + 1));
    on("dragover");
    on("dragleave", () => setDepth((now) => Math.max(now - 1, 0)));
    on("drop", (files) => {
      setDepth(0);
      onDrop([...files]);
    });
    return () => stopped.abort();
  }, []);
  return depth > 0;
}
