import { useState } from "react";
import {
  type ApiToken,
  apiTokensQuery,
  createApiTokenMutation,
  revokeApiTokenMutation,
} from "../api/accounts";
import { useAnswer, useMutate } from "../api/client";
import { CopyBox } from "../ui/CopyBox";
import { Confirm, DialogButton } from "../ui/Dialog";
import { Select, Switch, TextField } from "../ui/Fields";
import { Form } from "../ui/Form";
import { Pending } from "../ui/Notice";
import { NoRows, Section, Setting } from "../ui/Settings";
import { Ago } from "../ui/When";
import { ShownOnce } from "./ShownOnce";

const NEVER = 0;
const LIFETIMES = [
  { id: 7, label: "In 7 days" },
  { id: 30, label: "In 30 days" },
  { id: 90, label: "In 90 days" },
  { id: 365, label: "In a year" },
  { id: NEVER, label: "Never" },
];

export function Tokens() {
  const { data, failed, reread } = useAnswer(apiTokensQuery, {});
  return (
    <Section
      title="API tokens"
      about="A script that holds one acts as you."
      action={
        <DialogButton label="New token" title="New API token" isWide>
          {(close) => <NewToken onMade={reread} onDone={close} />}
        </DialogButton>
      }
    >
      {!data && <Pending activity="Reading your tokens" failed={failed} />}
      {data?.apiTokens.length === 0 && <NoRows>You have no tokens.</NoRows>}
      {data?.apiTokens.map((token) => (
        <TokenRow key={token.id} token={token} onRevoked={reread} />
      ))}
    </Section>
  );
}

function TokenRow({ token, onRevoked }: { token: ApiToken; onRevoked: () => void }) {
  const mutate = useMutate();
  const { id, name, isReadOnly, usedAt, expiresAt } = token;
  const hasExpired = expiresAt !== null && new Date(expiresAt) <= new Date();
  const expiry = hasExpired ? "Expired" : "Expires";
  return (
    <Setting
      title={name}
      detail={
        <>
          {usedAt ? "Last used" : "Never used"} {usedAt && <Ago date={usedAt} />} ·{" "}
          {expiresAt ? expiry : "Never expires"} {expiresAt && <Ago date={expiresAt} />}
        </>
      }
    >
      {hasExpired && <span className="tag">Expired</span>}
      {isReadOnly && <span className="tag">Read-only</span>}
      <Confirm
        label="Revoke"
        name={`Revoke ${name}`}
        title={`Revoke ${name}?`}
        action="Revoke"
        onConfirm={() => mutate(revokeApiTokenMutation, { id }).then(onRevoked)}
      >
        Scripts that use it stop working at once.
      </Confirm>
    </Setting>
  );
}

function NewToken({ onMade, onDone }: { onMade: () => void; onDone: () => void }) {
  const mutate = useMutate();
  const [name, setName] = useState("");
  const [days, setDays] = useState(90);
  const [isReadOnly, setReadOnly] = useState(false);
  const [secret, setSecret] = useState<string>();
  async function create() {
    const variables = { name, isReadOnly, days: days === NEVER ? null : days };
    setSecret((await mutate(createApiTokenMutation, variables)).createApiToken.secret);
    onMade();
  }
  if (secret) {
    return (
      <ShownOnce label="Token" value={secret} hint="It is not shown again." onDone={onDone}>
        <CopyBox label="Try it" value={curlLine(secret)} />
      </ShownOnce>
    );
  }
  return (
    <Form action="Create token" onSubmit={create} onCancel={onDone}>
      <TextField
        label="Name"
        placeholder="What it is for"
        value={name}
        onChange={setName}
        maxLength={100}
        isRequired
        autoFocus
      />
      <Select label="Expires" options={LIFETIMES} value={days} onChange={setDays} />
      <Switch label="Read-only" isSelected={isReadOnly} onChange={setReadOnly} />
    </Form>
  );
}

function curlLine(secret: string): string {
  return [
    `curl '${location.origin}/graphql'`,
    `-H 'Authorization: Bearer ${secret}'`,
    "-H 'Content-Type: application/json'",
    `-d '{"query": "{ projects { name role } }"}'`,
  ].join(" ");
}
