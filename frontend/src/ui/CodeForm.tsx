import { type ReactNode, useId, useState } from "react";
import type { Failed } from "../api/client";
import { Problem } from "./Notice";

interface Props {
  label: string;
  /** Beside the label. */
  remark?: string;
  /** The text in force. The field returns to it whenever it changes. */
  value: string;
  placeholder?: string;
  /** What the button says. */
  action: string;
  /** Why the text in force was refused. */
  failed: Failed | undefined;
  onSubmit: (text: string) => void;
  takesFocus?: boolean;
  /** Under the field. */
  children: ReactNode;
}

/** One line of Python for the server to read. */
export function CodeForm(props: Props) {
  const { label, remark, value, placeholder, action, failed, onSubmit, takesFocus, children } =
    props;
  const id = useId();
  const [draft, setDraft] = useState({ value, text: value });
  if (draft.value !== value) setDraft({ value, text: value });
  return (
    <form
      className="code-form"
      onSubmit={(event) => {
        event.preventDefault();
        const text = draft.text.trim();
        if (failed && text === value) failed.retry();
        else onSubmit(text);
      }}
    >
      <p>
        <label htmlFor={id}>{label}</label>
        {remark && <span className="muted"> · {remark}</span>}
      </p>
      <div className="field">
        <input
          id={id}
          // biome-ignore lint/a11y/noAutofocus: its disclosure is opened in order to type here
          autoFocus={takesFocus}
          value={draft.text}
          placeholder={placeholder}
          aria-invalid={Boolean(failed) || undefined}
          aria-describedby={`${id}-about`}
          autoCapitalize="off"
          autoComplete="off"
          spellCheck={false}
          onChange={({ target }) => setDraft({ value, text: target.value })}
        />
      </div>
      <button type="submit" className="button">
        {action}
      </button>
      <div id={`${id}-about`}>
        {failed && <Problem failed={failed} />}
        <p className="muted">{children}</p>
      </div>
    </form>
  );
}
