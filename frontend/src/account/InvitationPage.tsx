import { useState } from "react";
import {
  type AccountLink,
  acceptInvitationMutation,
  joinMutation,
  signOutMutation,
} from "../api/accounts";
import { useMutate } from "../api/client";
import { Form } from "../ui/Form";
import { Entrance, Linked } from "./Entrance";
import { EmailField, NameField, NewPasswordField } from "./fields";
import { offerOf } from "./roles";
import { SignInForm } from "./SignInPage";
import { SingleSignOn } from "./SingleSignOn";
import { leaveFor, readSession, useSession } from "./session";

export function InvitationPage() {
  return (
    <Linked kind="INVITATION" remedy="Ask whoever invited you for a new one.">
      {(link, secret) => (
        <Entrance
          title="You are invited"
          about={`${link.author} has invited you to be ${offerOf(link)}.`}
        >
          <Acceptance link={link} secret={secret} />
        </Entrance>
      )}
    </Linked>
  );
}

function Acceptance({ link, secret }: { link: AccountLink; secret: string }) {
  const mutate = useMutate();
  const { account } = useSession();
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const email = link.email ?? "";
  const returnTo = link.project ? `/p/${encodeURIComponent(link.project)}` : "/";
  const accept = () => mutate(acceptInvitationMutation, { secret });
  const join = () => mutate(joinMutation, { secret, name, password });

  if (account?.email === email) {
    return <Form action="Accept" onSubmit={() => accept().then(() => leaveFor(returnTo))} />;
  }
  if (account) {
    return (
      <Form action="Sign out" onSubmit={() => mutate(signOutMutation, {}).then(readSession)}>
        <p>
          The invitation is for <strong>{email}</strong>, and you are signed in as {account.email}.
        </p>
      </Form>
    );
  }
  if (link.hasAccount) {
    return (
      <SignInForm returnTo={returnTo} knownEmail={email} onSignedIn={accept} invitation={secret} />
    );
  }
  return (
    <>
      <SingleSignOn returnTo={returnTo} invitation={secret} />
      <Form action="Create account" onSubmit={() => join().then(() => leaveFor(returnTo))}>
        <NameField value={name} onChange={setName} autoFocus />
        <EmailField value={email} isReadOnly />
        <NewPasswordField value={password} onChange={setPassword} />
      </Form>
    </>
  );
}
