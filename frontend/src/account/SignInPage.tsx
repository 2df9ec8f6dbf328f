import { useLocation } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { parseSearch } from "../address";
import { signInMutation } from "../api/accounts";
import { Reading, useMutate } from "../api/client";
import { Form, Refused } from "../ui/Form";
import { returnPath } from "./addresses";
import { Entrance } from "./Entrance";
import { EmailField, PasswordField } from "./fields";
import { SingleSignOn } from "./SingleSignOn";
import { leaveFor, useSession } from "./session";

/** Why single sign-on sent someone back, by the server's code. */
const CAUSES = new Map([
  ["DECLINED", "The provider did not sign you in."],
  ["LOST_ATTEMPT", "That sign-in took too long, or began in another browser. Try again."],
  ["PROVIDER_FAILED", "The provider could not be reached, or refused this portal. Tell an admin."],
  ["BAD_ID_TOKEN", "The provider's answer could not be verified. Tell an admin."],
  ["UNVERIFIED_EMAIL", "The provider has not verified your e-mail address. Ask for an invitation."],
  ["NOT_INVITED", "You have no account here yet. Ask an admin for an invitation."],
  ["OTHER_INVITEE", "The invitation is for another address than the one you signed in with."],
  ["OTHER_IDENTITY", "Your address belongs to an account with another identity. Tell an admin."],
  ["DEAD_LINK", "The invitation has been used or revoked, or has expired."],
  ["FORBIDDEN", "Your account is disabled. Ask an admin."],
  ["RATE_LIMITED", "There have been too many attempts. Try again in a minute."],
]);

export function SignInPage() {
  const { next, failure } = parseSearch(useLocation({ select: ({ searchStr }) => searchStr }));
  const { requiresSignIn, needsSetUp, account } = useSession();
  const returnTo = returnPath(next, location.origin);
  const hasEnded = failure === "SESSION_ENDED";
  const cause =
    failure && !hasEnded ? (CAUSES.get(failure) ?? "Single sign-on failed. Try again.") : undefined;
  const isDone = !requiresSignIn || (account !== null && !cause);
  useEffect(() => {
    if (isDone) void leaveFor(returnTo);
  }, [isDone, returnTo]);

  if (isDone) return null;
  if (account) {
    return (
      <Entrance title="Single sign-on failed" about={`You are still ${account.email}.`}>
        <Refused error={cause} />
        <a className="button" href={returnTo}>
          Continue
        </a>
      </Entrance>
    );
  }
  if (needsSetUp) {
    return (
      <Entrance
        title="This portal has no admin yet"
        about={
          <>
            Open the set-up link that <code>layerdiff serve</code> printed. Starting it again prints
            a new one.
          </>
        }
      />
    );
  }
  return (
    <Reading>
      <Entrance title="Sign in" about={hasEnded && "Your session has ended. Sign in to carry on."}>
        <Refused error={cause} />
        <SignInForm returnTo={returnTo} />
        <p className="hint">No account, or a lost password? Ask an admin for a link.</p>
      </Entrance>
    </Reading>
  );
}

interface FormProps {
  returnTo: string;
  /** Where the account is already known. */
  knownEmail?: string;
  /** Done once signed in with a password, before leaving. */
  onSignedIn?: () => Promise<unknown>;
  invitation?: string;
}

export function SignInForm({ returnTo, knownEmail, onSignedIn, invitation }: FormProps) {
  const mutate = useMutate();
  const { singleSignOn } = useSession();
  const [email, setEmail] = useState(knownEmail ?? "");
  const [password, setPassword] = useState("");
  async function signIn() {
    await mutate(signInMutation, { email, password });
    await onSignedIn?.();
    await leaveFor(returnTo);
  }
  return (
    <>
      <SingleSignOn returnTo={returnTo} invitation={invitation} />
      <Form action="Sign in" onSubmit={signIn}>
        <EmailField
          value={email}
          onChange={setEmail}
          isReadOnly={Boolean(knownEmail)}
          autoFocus={!singleSignOn && !knownEmail}
        />
        <PasswordField value={password} onChange={setPassword} />
      </Form>
    </>
  );
}
