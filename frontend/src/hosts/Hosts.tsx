import { useState } from "react";
import { useAnswer, useMutate } from "../api/client";
import {
  allowHostMutation,
  type ForgeKind,
  type Host,
  hostsQuery,
  projectUrlsQuery,
  removeHostMutation,
} from "../api/projects";
import { plural } from "../names";
import { Confirm, DialogButton } from "../ui/Dialog";
import { Select, TextField } from "../ui/Fields";
import { Form, Refused } from "../ui/Form";
import { Pending } from "../ui/Notice";
import { NoRows, Section, Setting } from "../ui/Settings";
import { useChoice } from "../ui/useChoice";
import { FORGE_KINDS, likelyKind } from "./forges";
import "./hosts.css";

export function Hosts() {
  const { data, failed, reread } = useAnswer(hostsQuery, {});
  const projects = useAnswer(projectUrlsQuery, {}).data?.projects;
  return (
    <Section
      title="Allowed hosts"
      action={
        <DialogButton label="Allow host" title="Allow a host" buttonClass="button primary">
          {(close) => <AllowHost onAllowed={reread} close={close} />}
        </DialogButton>
      }
    >
      {!data && <Pending activity="Reading hosts" failed={failed} />}
      {data?.forgeHosts.length === 0 && (
        <NoRows>No host is allowed, so no project can be added from a git URL.</NoRows>
      )}
      {data?.forgeHosts.map((host) => (
        <HostRow
          key={host.origin}
          host={host}
          uses={projects?.filter(({ url }) => url?.startsWith(`${host.origin}/`)).length}
          onChange={reread}
        />
      ))}
    </Section>
  );
}

function AllowHost({ onAllowed, close }: { onAllowed: () => void; close: () => void }) {
  const mutate = useMutate();
  const [url, setUrl] = useState("");
  const [chosen, setChosen] = useState<ForgeKind>();
  const kind = chosen ?? likelyKind(url);
  async function allow() {
    await mutate(allowHostMutation, { url, kind });
    onAllowed();
    close();
  }
  return (
    <Form action="Allow host" onSubmit={allow} onCancel={close}>
      <TextField
        label="Address"
        placeholder="https://git.example.com"
        hint="With its port, if it has one."
        value={url}
        onChange={setUrl}
        isCode
        isRequired
        autoFocus
      />
      <Select label="It runs" options={FORGE_KINDS} value={kind} onChange={setChosen} />
    </Form>
  );
}

interface RowProps {
  host: Host;
  /** How many projects come from it. */
  uses: number | undefined;
  onChange: () => void;
}

function HostRow({ host: { origin, kind }, uses, onChange }: RowProps) {
  const mutate = useMutate();
  const { error, ...choice } = useChoice(kind, (next) =>
    mutate(allowHostMutation, { url: origin, kind: next }).then(onChange),
  );
  const facts = [
    uses === undefined ? "…" : uses === 0 ? "No projects" : plural(uses, "project"),
    origin.startsWith("http:") && "Tokens travel to it unencrypted",
  ];
  return (
    <Setting
      title={origin}
      detail={
        <>
          {facts.filter(Boolean).join(" · ")}
          <Refused error={error} />
        </>
      }
    >
      <div className="host-kind">
        <Select label={`What ${origin} runs`} hidesLabel options={FORGE_KINDS} {...choice} />
      </div>
      <Confirm
        label="Remove"
        name={`Remove ${origin}`}
        title={`Remove ${origin}?`}
        action="Remove host"
        onConfirm={() => mutate(removeHostMutation, { url: origin }).then(onChange)}
      >
        The server stops contacting it. Its projects stay as they were last fetched, without pull
        requests, until it is allowed again.
      </Confirm>
    </Setting>
  );
}
