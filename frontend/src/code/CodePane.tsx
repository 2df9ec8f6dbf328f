import type { EditorView } from "@codemirror/view";
import { ChevronDown, ChevronUp, FileCode, FileX } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useRef } from "react";
import { captureSourcesQuery } from "../api/captures";
import { useAnswer } from "../api/client";
import { sourcesQuery } from "../api/queries";
import { useCommands } from "../commands/registry";
import type { Cursor } from "../diagram/selection";
import type { Place } from "../diagram/sides";
import { plural } from "../names";
import { Chooser } from "../ui/Chooser";
import { IconButton } from "../ui/IconButton";
import { Notice, Pending } from "../ui/Notice";
import { createEditor, cursorRow, goToRow, type Listing, markPlaces } from "./editor";
import { isChanged, unify } from "./unified";
import "./code.css";

/** Where source comes from. Outside a review both revisions are the same. */
export interface Revisions {
  project: string;
  base: string;
  head: string;
  /** By path, where the page has the files already. */
  texts?: ReadonlyMap<string, string>;
  /** How the call was recorded, if the graph is a capture's. */
  recorded?: string;
  /** Whether `base` and `head` are the ids of captures, whose files are shown as they ran. */
  areCaptures?: boolean;
}

export interface CodePaneProps {
  revisions: Revisions;
  path: string;
  /** The files on offer, and what to call them. */
  files: { label: string; paths: string[] };
  /** Marked where they are in this file. A new array scrolls to the first. */
  places: Place[];
  /** Why the file may not be there, where the page knows better than that it does not exist. */
  absence?: string;
  onFile: (path: string) => void;
  onCursor?: (cursor: Cursor) => void;
}

export default function CodePane(props: CodePaneProps) {
  const { revisions, path, files, places, absence, ...events } = props;
  const { texts, project, base, head, areCaptures } = revisions;
  const query = areCaptures ? captureSourcesQuery : sourcesQuery;
  const { data, failed } = useAnswer(query, { project, base, head, path }, Boolean(texts));
  const held = texts?.get(path) ?? null;
  const [before, after] = [data?.before?.text ?? held, data?.after?.text ?? held];
  const isRead = Boolean(data ?? texts);
  const listing = useMemo(
    (): Listing | null =>
      before === null && after === null
        ? null
        : { path, texts: { before, after }, ...unify(before, after) },
    [path, before, after],
  );

  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const onCursor = useEffectEvent((cursor: Cursor) => events.onCursor?.(cursor));
  useEffect(() => {
    if (!listing || !host.current) return;
    const view = createEditor(host.current, listing, onCursor);
    editor.current = view;
    if (listing.hunks[0] !== undefined) goToRow(view, listing.hunks[0]);
    return () => view.destroy();
  }, [listing]);
  useEffect(() => {
    const view = editor.current;
    if (!listing || !view) return;
    const covered = markPlaces(view, listing, places);
    const [rows = []] = covered;
    // A span such as a whole signature can start a screen above the line that was edited.
    const first = rows.find((row) => isChanged(listing.rows[row])) ?? rows[0];
    // If the cursor chose the selection, the reader is already looking at it.
    const isThere = view.hasFocus && covered.flat().includes(cursorRow(view));
    if (first !== undefined && !isThere) goToRow(view, first);
  }, [listing, places]);

  function stepEdit(direction: 1 | -1) {
    const view = editor.current;
    if (!listing || !view) return;
    const hunks = direction > 0 ? listing.hunks : listing.hunks.toReversed();
    const next = hunks.find((row) => Math.sign(row - cursorRow(view)) === direction) ?? hunks[0];
    if (next !== undefined) goToRow(view, next);
  }

  const edits = listing?.hunks.length ?? 0;
  useCommands("Review", [
    edits > 0 && { title: "Next edit in the code", keys: ["]"], run: () => stepEdit(1) },
    edits > 0 && { title: "Previous edit in the code", keys: ["["], run: () => stepEdit(-1) },
  ]);
  const state = () => {
    if (areCaptures && (before === null || after === null)) return "Only one side is known";
    if (before === null) return "New file";
    if (after === null) return "Deleted file";
    return edits > 0 ? plural(edits, "edit") : "Unchanged file";
  };
  return (
    <section className="code-pane" aria-label="Code">
      <div className="pane-head">
        <Chooser
          label={files.label}
          options={files.paths.map((id) => ({ id, content: <code>{id}</code> }))}
          selected={path}
          onChoose={events.onFile}
        >
          <FileCode size={14} aria-hidden />
          <code className="file-path" title={path}>
            <bdi>{path}</bdi>
          </code>
          {files.paths.length > 1 && (
            <span className="count">{plural(files.paths.length, "file")}</span>
          )}
        </Chooser>
        {listing && revisions.base !== revisions.head && <span className="muted">{state()}</span>}
        {edits > 0 && (
          <>
            <IconButton
              icon={ChevronUp}
              label="Previous edit"
              shortcut="["
              onPress={() => stepEdit(-1)}
            />
            <IconButton
              icon={ChevronDown}
              label="Next edit"
              shortcut="]"
              onPress={() => stepEdit(1)}
            />
          </>
        )}
      </div>
      {listing && <div className="editor" ref={host} />}
      {!isRead && <Pending activity="Reading the file" failed={failed} />}
      {isRead && !listing && (
        <Notice icon={FileX} title={absence ? "This code cannot be shown" : "No such file"}>
          <p>{absence ?? `${path} is not among the Python and configuration files here.`}</p>
        </Notice>
      )}
    </section>
  );
}
