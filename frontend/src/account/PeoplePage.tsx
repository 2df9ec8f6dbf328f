import { useState } from "react";
import { inviteMutation, peopleQuery, revokeInvitationMutation } from "../api/accounts";
import { Reading, useAnswer, useMutate } from "../api/client";
import { AdminsOnlyPage, MissingPage } from "../pages/ErrorPages";
import { DialogButton } from "../ui/Dialog";
import { Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { Search } from "../ui/Search";
import { NoRows, Section, SettingsPage } from "../ui/Settings";
import { useEvery } from "../watching";
import { ACCEPTANCE_SECONDS, InvitationRow, InviteForm } from "./Invitations";
import { PersonRow } from "./PersonRow";
import { PORTAL_ROLES, type PortalRole } from "./roles";
import { useSession } from "./session";

/** Fewer are found faster by eye. */
const SEARCHED_FROM = 8;

export function PeoplePage() {
  const { account, isAdmin } = useSession();
  if (!account) return <MissingPage reason="A portal without sign-in has no people to manage." />;
  if (!isAdmin) {
    const reason = "An admin of the portal invites people, and manages their accounts.";
    return <AdminsOnlyPage title="People" reason={reason} />;
  }
  return (
    <Reading>
      <Screen title="People">
        <SettingsPage title="People" about="Roles in a project are given in its settings.">
          <People />
        </SettingsPage>
      </Screen>
    </Reading>
  );
}

function People() {
  const mutate = useMutate();
  const { data, failed, reread } = useAnswer(peopleQuery, {});
  useEvery(ACCEPTANCE_SECONDS, reread);
  const [text, setText] = useState("");
  const found = data?.people.filter(({ name, email }) =>
    `${name} ${email}`.toLowerCase().includes(text.trim().toLowerCase()),
  );
  async function invite(email: string, role: PortalRole) {
    const made = await mutate(inviteMutation, { email, isAdmin: role === "admin" });
    reread();
    return made.invite.url;
  }
  const revoke = (id: string) => mutate(revokeInvitationMutation, { id }).then(reread);
  return (
    <>
      <Section
        title="Accounts"
        action={
          <div className="setting-controls">
            {data && (text || data.people.length >= SEARCHED_FROM) && (
              <Search label="Find a person" value={text} onChange={setText} />
            )}
            <DialogButton label="Invite" title="Invite someone" buttonClass="button primary">
              {(close) => (
                <InviteForm
                  action="Create link"
                  hint="No mail is sent. You get a link to pass on."
                  roles={PORTAL_ROLES}
                  firstRole="member"
                  onInvite={invite}
                  onDone={close}
                />
              )}
            </DialogButton>
          </div>
        }
      >
        {!data && <Pending activity="Reading the accounts" failed={failed} />}
        {found?.length === 0 && <NoRows>Nobody matches.</NoRows>}
        {found?.map((person) => (
          <PersonRow key={person.email} person={person} onChanged={reread} />
        ))}
      </Section>
      {data && data.invitations.length > 0 && (
        <Section title="Invitations">
          {data.invitations.map((invitation) => (
            <InvitationRow key={invitation.id} invitation={invitation} onRevoke={revoke} />
          ))}
        </Section>
      )}
    </>
  );
}
