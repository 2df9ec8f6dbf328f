/** Inviting and listing invitations, alike for the portal and for a project. */

import { useState } from "react";
import type { Invitation } from "../api/accounts";
import { Confirm } from "../ui/Dialog";
import { type Choice, Select } from "../ui/Fields";
import { Form } from "../ui/Form";
import { Setting } from "../ui/Settings";
import { Ago } from "../ui/When";
import { EmailField } from "./fields";
import { offerOf } from "./roles";
import { ShownOnce } from "./ShownOnce";

/** How often a list looks for invitations that have been accepted meanwhile. */
export const ACCEPTANCE_SECONDS = 10;

interface FormProps<Role> {
  action: string;
  hint: string;
  roles: Choice<Role>[];
  firstRole: Role;
  /** Gives the invitation's link, or nothing if none was needed. */
  onInvite: (email: string, role: Role) => Promise<string | undefined>;
  onDone: () => void;
}

export function InviteForm<Role extends string>(props: FormProps<Role>) {
  const { action, hint, roles, firstRole, onInvite, onDone } = props;
  const [email, setEmail] = useState("");
  const [role, setRole] = useState(firstRole);
  const [url, setUrl] = useState<string>();
  async function invite() {
    const link = await onInvite(email, role);
    if (link) setUrl(link);
    else onDone();
  }
  if (url) {
    return (
      <ShownOnce
        label="Invitation link"
        value={url}
        hint={`Send it to ${email} yourself. It works once, for 7 days, and is not shown again.`}
        onDone={onDone}
      />
    );
  }
  return (
    <Form action={action} onSubmit={invite} onCancel={onDone}>
      <EmailField value={email} onChange={setEmail} hint={hint} autoComplete="off" autoFocus />
      <Select
        label="Role"
        options={roles}
        value={role}
        onChange={setRole}
        hint={roles.find(({ id }) => id === role)?.detail}
      />
    </Form>
  );
}

interface RowProps {
  invitation: Invitation;
  onRevoke: (id: string) => Promise<unknown>;
}

export function InvitationRow({ invitation, onRevoke }: RowProps) {
  const { id, email, author, expiresAt } = invitation;
  return (
    <Setting
      title={email}
      detail={
        <>
          Invited by {author} as {offerOf(invitation)} · Expires <Ago date={expiresAt} />
        </>
      }
    >
      <Confirm
        label="Revoke"
        name={`Revoke the invitation of ${email}`}
        title="Revoke this invitation?"
        action="Revoke"
        onConfirm={() => onRevoke(id)}
      >
        The link for {email} stops working.
      </Confirm>
    </Setting>
  );
}
