import type { Extension } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { createEditor } from "./editors";

interface Props {
  label: string;
  /** What is typed belongs to the editor: only a new value here replaces it. */
  text: string;
  /** A new value makes a new editor. */
  extensions: Extension;
  onChange?: (text: string) => void;
  /** In its head. */
  children?: ReactNode;
}

export function EditorPane({ label, text, extensions, onChange, children }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const changed = useEffectEvent((next: string) => onChange?.(next));
  useEffect(() => {
    if (!host.current) return;
    const created = createEditor(host.current, label, extensions, changed);
    setView(created);
    return () => created.destroy();
  }, [label, extensions]);
  useEffect(() => {
    view?.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  }, [view, text]);
  return (
    <section className="code-pane" aria-label={label}>
      <div className="pane-head">
        <h2>{label}</h2>
        {children}
      </div>
      <div className="editor" ref={host} />
    </section>
  );
}
