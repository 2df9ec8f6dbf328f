import { useState } from "react";
import { useMutate } from "../api/client";
import type { Source } from "../api/projects";
import { createWebhookMutation, removeWebhookMutation, type Webhook } from "../api/pulls";
import { CopyBox } from "../ui/CopyBox";
import { Confirm, DialogButton } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { Setting } from "../ui/Settings";
import { Ago } from "../ui/When";

/** In each forge's own words. */
const GITHUB = {
  url: "Payload URL",
  secret: "Secret",
  rest: "Choose the content type application/json, and the events Pushes and Pull requests.",
};
const GITLAB = {
  url: "URL",
  secret: "Secret token",
  rest: "Choose the triggers Push events, Tag push events and Merge request events.",
};

interface Props {
  source: Source;
  webhook: Webhook;
  onChange: () => void;
}

export function WebhookSetting({ source, webhook, onChange }: Props) {
  const mutate = useMutate();
  return (
    <Setting title="Webhook" detail={<Deliveries webhook={webhook} />}>
      <DialogButton
        label={webhook ? "Replace secret" : "Set up webhook"}
        title="Set up the webhook"
        isWide
      >
        {(close) => <SetUp source={source} webhook={webhook} onChange={onChange} close={close} />}
      </DialogButton>
      {webhook && (
        <Confirm
          label="Remove webhook"
          title="Remove the webhook?"
          action="Remove webhook"
          onConfirm={() => mutate(removeWebhookMutation, { project: source.name }).then(onChange)}
        >
          Its deliveries are refused from now on, and changes are found by polling. Delete it on the
          forge too.
        </Confirm>
      )}
    </Setting>
  );
}

function Deliveries({ webhook }: Pick<Props, "webhook">) {
  if (!webhook) return "With one, pushes show at once. Without, they are found by polling.";
  return (
    <>
      {webhook.deliveredAt ? (
        <>
          Last delivery <Ago date={webhook.deliveredAt} />
        </>
      ) : (
        "No delivery yet"
      )}
      <p className="clipped" title={webhook.url}>
        {webhook.url}
      </p>
    </>
  );
}

function SetUp({ source, webhook, onChange, close }: Props & { close: () => void }) {
  const mutate = useMutate();
  const [made, setMade] = useState<{ url: string; secret: string }>();
  const words = source.forge === "GITLAB" ? GITLAB : GITHUB;
  async function create() {
    setMade((await mutate(createWebhookMutation, { project: source.name })).createWebhook);
    onChange();
  }
  if (!made) {
    return (
      <Form
        action={webhook ? "Replace secret" : "Create secret"}
        onSubmit={create}
        onCancel={close}
      >
        <p>
          {webhook
            ? "Deliveries are refused from then on, until the forge has the new secret."
            : "You get an address and a secret to enter on the forge, which must be able to reach this portal."}
        </p>
      </Form>
    );
  }
  return (
    <Form action="Done" onSubmit={close}>
      <p>Enter these in the repository's settings on the forge, under Webhooks. {words.rest}</p>
      <CopyBox label={words.url} value={made.url} takesFocus />
      <CopyBox label={words.secret} value={made.secret} hint="It is shown only this once." />
    </Form>
  );
}
