import { useNavigate } from "@tanstack/react-router";
import {
  inviteToProjectMutation,
  type Member,
  membersQuery,
  projectInvitationsQuery,
  removeMemberMutation,
  revokeProjectInvitationMutation,
  setMemberMutation,
} from "../api/accounts";
import { codeOf, useAnswer, useMutate } from "../api/client";
import { Confirm, DialogButton } from "../ui/Dialog";
import { Select } from "../ui/Fields";
import { Refused } from "../ui/Form";
import { Pending } from "../ui/Notice";
import { NoRows, Section, Setting } from "../ui/Settings";
import { useChoice } from "../ui/useChoice";
import { useEvery } from "../watching";
import { ACCEPTANCE_SECONDS, InvitationRow, InviteForm } from "./Invitations";
import { PROJECT_ROLES } from "./roles";
import { useSession } from "./session";

/** A section of a project's settings. Nothing, on a portal without sign-in. */
export function Members({ project }: { project: string }) {
  const mutate = useMutate();
  const { account } = useSession();
  const { data, failed, reread } = useAnswer(membersQuery, { project }, !account);
  const manages = data?.project.role === "ADMIN";
  const invited = useAnswer(projectInvitationsQuery, { project }, !manages);
  useEvery(ACCEPTANCE_SECONDS, () => {
    reread();
    invited.reread();
  });
  if (!account) return null;

  async function add(email: string, role: Member["role"]) {
    const known = data?.members.find((member) => member.email === email.trim().toLowerCase());
    if (known) throw new Error(`${known.name} is a member already. Change their role in the list.`);
    try {
      await mutate(setMemberMutation, { project, email, role });
      reread();
      return undefined;
    } catch (error) {
      if (codeOf(error) !== "NOT_FOUND") throw error;
      return (await mutate(inviteToProjectMutation, { project, email, role })).inviteToProject.url;
    } finally {
      invited.reread();
    }
  }
  const revoke = (id: string) =>
    mutate(revokeProjectInvitationMutation, { project, id }).then(invited.reread);

  return (
    <Section
      title="Members"
      about="The portal's admins can do everything here, listed or not."
      action={
        manages && (
          <DialogButton label="Add member" title={`Add a member to ${project}`}>
            {(close) => (
              <InviteForm
                action="Add"
                hint="For someone with no account, you get an invitation link to pass on."
                roles={PROJECT_ROLES}
                firstRole="VIEWER"
                onInvite={add}
                onDone={close}
              />
            )}
          </DialogButton>
        )
      }
    >
      {!data && <Pending activity="Reading the members" failed={failed} />}
      {data?.members.length === 0 && !invited.data?.projectInvitations.length && (
        <NoRows>This project has no members yet.</NoRows>
      )}
      {data?.members.map((member) => (
        <MemberRow key={member.email} {...{ project, member, manages }} onChanged={reread} />
      ))}
      {invited.failed && <Pending activity="Reading the invitations" failed={invited.failed} />}
      {invited.data?.projectInvitations.map((invitation) => (
        <InvitationRow key={invitation.id} invitation={invitation} onRevoke={revoke} />
      ))}
    </Section>
  );
}

interface RowProps {
  project: string;
  member: Member;
  manages: boolean;
  onChanged: () => void;
}

function MemberRow({ project, member, manages, onChanged }: RowProps) {
  const { name, email, role, isDisabled, invitedBy } = member;
  const mutate = useMutate();
  const navigate = useNavigate();
  const { account, isAdmin } = useSession();
  const isSelf = account?.email === email;
  // One slip of a key must not lock an admin out, so another admin changes this role.
  const isOwnAccess = isSelf && !isAdmin;
  const { error, ...choice } = useChoice(role, (given) =>
    mutate(setMemberMutation, { project, email, role: given }).then(onChanged),
  );
  async function remove() {
    await mutate(removeMemberMutation, { project, email });
    if (isOwnAccess) await navigate({ to: "/" });
    else onChanged();
  }
  return (
    <Setting
      title={name}
      detail={
        <>
          {email}
          {invitedBy && ` · Invited by ${invitedBy}`}
          <Refused error={error} />
        </>
      }
    >
      {isSelf && <span className="tag">You</span>}
      {isDisabled && <span className="tag">Disabled</span>}
      {manages ? (
        <>
          <Select
            label={`Role of ${name}`}
            hidesLabel
            options={PROJECT_ROLES}
            {...choice}
            isDisabled={isOwnAccess}
          />
          <Confirm
            label="Remove"
            name={`Remove ${name}`}
            title={`Remove ${name} from ${project}?`}
            action="Remove"
            onConfirm={remove}
          >
            {isSelf ? "You lose your" : "They lose their"} role in this project at once.
          </Confirm>
        </>
      ) : (
        <span className="muted">{PROJECT_ROLES.find(({ id }) => id === role)?.label}</span>
      )}
    </Setting>
  );
}
