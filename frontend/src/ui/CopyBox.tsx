import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button, Input, Label, Text, TextArea, TextField } from "react-aria-components";
import { copyText } from "./clipboard";

interface Props {
  label: string;
  value: string;
  /** Under the value, such as that it is shown only once. */
  hint?: ReactNode;
  /** Where it takes the place of the form that made the value. */
  takesFocus?: boolean;
  /** For a command, which is to be read whole. */
  wraps?: boolean;
}

/** A link or a secret to take elsewhere. */
export function CopyBox({ label, value, hint, takesFocus, wraps }: Props) {
  const input = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const [attempt, setAttempt] = useState<{ value: string; isCopied: boolean }>();
  const isCopied = attempt?.value === value ? attempt.isCopied : undefined;
  async function copy() {
    const succeeded = await copyText(value);
    setAttempt({ value, isCopied: succeeded });
    if (!succeeded) input.current?.focus();
  }
  const Field = wraps ? TextArea : Input;
  const Icon = isCopied ? Check : Copy;
  return (
    <TextField className="labelled" value={value} isReadOnly autoFocus={takesFocus}>
      <Label>{label}</Label>
      <div className="copy-box">
        <div className="field" data-code>
          <Field ref={input} onFocus={({ target }) => target.select()} />
        </div>
        <Button className="button" onPress={copy} onBlur={() => isCopied && setAttempt(undefined)}>
          <Icon size={14} aria-hidden />
          <span aria-live="polite">{isCopied ? "Copied" : "Copy"}</span>
        </Button>
      </div>
      {isCopied === false && (
        <p className="hint" role="status">
          The browser keeps its clipboard from this page. Copy the selected text yourself.
        </p>
      )}
      {hint && (
        <Text slot="description" className="hint">
          {hint}
        </Text>
      )}
    </TextField>
  );
}
