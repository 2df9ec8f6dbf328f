import { useLocation } from "@tanstack/react-router";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { changePasswordMutation, renameAccountMutation, type Session } from "../api/accounts";
import { Reading, useMutate } from "../api/client";
import { MissingPage } from "../pages/ErrorPages";
import { Banner } from "../ui/Banner";
import { DialogButton } from "../ui/Dialog";
import { BusyButton, Form, Refused } from "../ui/Form";
import { Screen } from "../ui/Screen";
import { Section, Setting, SettingsPage } from "../ui/Settings";
import { EmailField, NameField, NewPasswordField, PasswordField } from "./fields";
import { useSingleSignOn } from "./SingleSignOn";
import { readSession, useSession } from "./session";
import { Tokens } from "./Tokens";

type Account = NonNullable<Session["account"]>;

export function AccountPage() {
  const { account, singleSignOn } = useSession();
  const isReclaimed = useLocation({ select: ({ hash }) => hash === "reclaimed" });
  if (!account) return <MissingPage reason="Accounts need a portal that is served with --team." />;
  return (
    <Reading>
      <Screen title="Account">
        <SettingsPage title="Account" about={account.email}>
          {isReclaimed && !account.hasPassword && (
            <Banner icon={KeyRound} title="This account now uses single sign-on alone">
              Its password, other sessions and API tokens have ended, since whoever opened its
              invitation had not proved the address.
            </Banner>
          )}
          <Section title="Profile">
            <Setting title="Name" detail={account.name}>
              <DialogButton label="Change" name="Change name" title="Change your name">
                {(close) => <Rename account={account} onDone={close} />}
              </DialogButton>
            </Setting>
            {account.hasPassword && <Password account={account} />}
            {singleSignOn && <Connection account={account} />}
          </Section>
          <Tokens />
        </SettingsPage>
      </Screen>
    </Reading>
  );
}

interface FormProps {
  account: Account;
  onDone: () => void;
}

function Rename({ account, onDone }: FormProps) {
  const mutate = useMutate();
  const [name, setName] = useState(account.name);
  const rename = () => mutate(renameAccountMutation, { name }).then(readSession).then(onDone);
  return (
    <Form action="Save" onSubmit={rename} onCancel={onDone}>
      <NameField value={name} onChange={setName} autoFocus />
    </Form>
  );
}

function Password({ account }: { account: Account }) {
  const [isChanged, setChanged] = useState(false);
  const detail = isChanged
    ? "Changed. Every other browser is signed out."
    : "Changing it signs you out of every other browser.";
  return (
    <Setting title="Password" detail={<span aria-live="polite">{detail}</span>}>
      <DialogButton label="Change" name="Change password" title="Change your password">
        {(close) => (
          <ChangePassword account={account} onDone={close} onChanged={() => setChanged(true)} />
        )}
      </DialogButton>
    </Setting>
  );
}

function ChangePassword({ account, onDone, onChanged }: FormProps & { onChanged: () => void }) {
  const mutate = useMutate();
  const [current, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  async function change() {
    await mutate(changePasswordMutation, { current, password });
    onChanged();
    onDone();
  }
  return (
    <Form action="Change password" onSubmit={change} onCancel={onDone}>
      <EmailField value={account.email} isReadOnly />
      <PasswordField label="Current password" value={current} onChange={setCurrent} autoFocus />
      <NewPasswordField label="New password" value={password} onChange={setPassword} />
    </Form>
  );
}

function Connection({ account }: { account: Account }) {
  const { run, isPending, error } = useSingleSignOn({ returnTo: "/account" });
  if (account.hasSingleSignOn) return <Setting title="Single sign-on" detail="Connected." />;
  return (
    <Setting
      title="Single sign-on"
      detail={
        <>
          Connect it from here, as {account.email}, to keep your password and tokens.
          <Refused error={error} />
        </>
      }
    >
      <BusyButton isPending={isPending} onPress={() => run()}>
        Connect
      </BusyButton>
    </Setting>
  );
}
