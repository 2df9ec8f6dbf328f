/** A project's forge token, which the server takes and never gives back. */

import { useState } from "react";
import { useMutate } from "../api/client";
import { type Source, setTokenMutation } from "../api/projects";
import { Confirm, DialogButton } from "../ui/Dialog";
import { TextField } from "../ui/Fields";
import { Form } from "../ui/Form";

interface FieldProps {
  value: string;
  onChange: (value: string) => void;
  isOptional?: boolean;
}

export function TokenField({ isOptional, ...field }: FieldProps) {
  return (
    <TextField
      label="Access token"
      type="password"
      // Keeps a browser from filling in the reader's own password, to be sent to the forge.
      autoComplete="new-password"
      hint="A private repository needs one that can read its code and pull requests. It is stored encrypted, and never shown again."
      isOptional={isOptional}
      isRequired={!isOptional}
      autoFocus={!isOptional}
      {...field}
    />
  );
}

export function ChangeToken({ source }: { source: Source }) {
  const label = source.hasToken ? "Replace token" : "Add token";
  return (
    <DialogButton label={label} title={label}>
      {(close) => <TokenForm project={source.name} close={close} />}
    </DialogButton>
  );
}

function TokenForm({ project, close }: { project: string; close: () => void }) {
  const mutate = useMutate();
  const [token, setToken] = useState("");
  return (
    <Form
      action="Save and fetch"
      onSubmit={() => mutate(setTokenMutation, { project, token }).then(close)}
      onCancel={close}
    >
      <TokenField value={token} onChange={setToken} />
    </Form>
  );
}

export function RemoveToken({ project }: { project: string }) {
  const mutate = useMutate();
  return (
    <Confirm
      label="Remove token"
      title="Remove the token?"
      action="Remove token"
      onConfirm={() => mutate(setTokenMutation, { project, token: null })}
    >
      A private repository can then no longer be fetched, and the bot can no longer comment.
    </Confirm>
  );
}
