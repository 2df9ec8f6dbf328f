import { Check, Copy, Download } from "lucide-react";
import { useRef, useState } from "react";
import { useAnswer } from "../api/client";
import { pythonExportQuery } from "../api/queries";
import { splitTarget } from "../names";
import { copyText } from "../ui/clipboard";
import { Disclosure } from "../ui/Disclosure";
import { download } from "../ui/download";
import { Busy, Problem } from "../ui/Notice";
import type { Model } from "./useModel";

interface Props {
  subject: Model["exact"];
}

export function PythonExport({ subject }: Props) {
  return (
    <Disclosure label="Python export" summary="Export Python">
      {() => <Exported subject={subject} />}
    </Disclosure>
  );
}

function Exported({ subject }: Props) {
  const { data, failed } = useAnswer(pythonExportQuery, subject);
  const [isCopied, setCopied] = useState<boolean>();
  const listing = useRef<HTMLPreElement>(null);
  if (!data) {
    return (
      <section>
        {failed && <h2>This model was not exported</h2>}
        {failed ? <Problem failed={failed} /> : <Busy>Writing the module</Busy>}
      </section>
    );
  }
  const source = data.pythonExport;
  // Not the bare name, which on a disk that ignores case may be that of the model's own file.
  const file = `${splitTarget(subject.model).name.split("(")[0]?.toLowerCase()}_export.py`;
  async function copy() {
    const isDone = await copyText(source);
    setCopied(isDone);
    if (!isDone && listing.current) getSelection()?.selectAllChildren(listing.current);
  }
  return (
    <section>
      <div className="export-head">
        <p className="muted" role="status">
          {isCopied === false
            ? "The browser keeps its clipboard from this page. The code is selected for you to copy."
            : "Needs only torch, and loads this model's state_dict."}
        </p>
        <button type="button" className="button" onClick={copy}>
          {isCopied ? <Check size={14} aria-hidden /> : <Copy size={14} aria-hidden />}
          {isCopied ? "Copied" : "Copy"}
        </button>
        <button
          type="button"
          className="button"
          onClick={() => download(file, new Blob([source], { type: "text/x-python" }))}
        >
          <Download size={14} aria-hidden />
          Download
        </button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section className="export-source" aria-label="Exported code" tabIndex={0}>
        <pre ref={listing}>{source}</pre>
      </section>
    </section>
  );
}
