import { Ellipsis } from "lucide-react";
import { useState } from "react";
import { Menu, MenuItem, MenuTrigger, Popover } from "react-aria-components";
import {
  createPasswordResetMutation,
  disablePersonMutation,
  enablePersonMutation,
  type Person,
  removePersonMutation,
  setAdminMutation,
} from "../api/accounts";
import { useMutate } from "../api/client";
import { ConfirmDialog, Dialog } from "../ui/Dialog";
import { Select } from "../ui/Fields";
import { Refused } from "../ui/Form";
import { IconButton } from "../ui/IconButton";
import { Setting } from "../ui/Settings";
import { useAction } from "../ui/useAction";
import { Ago } from "../ui/When";
import { PORTAL_ROLES } from "./roles";
import { ShownOnce } from "./ShownOnce";
import { readSession, useSession } from "./session";

interface Question {
  title: string;
  action: string;
  consequence: string;
  ask: () => Promise<unknown>;
}

export function PersonRow({ person, onChanged }: { person: Person; onChanged: () => void }) {
  const { name, email, isAdmin, isDisabled, invitedBy, signedInAt } = person;
  const mutate = useMutate();
  const isSelf = useSession().account?.email === email;
  const [question, setQuestion] = useState<Question>();
  const [resetLink, setResetLink] = useState<string>();
  const { run, error } = useAction((ask: () => Promise<unknown>) => ask().then(onChanged));
  const setAdmin = (value: boolean) => mutate(setAdminMutation, { email, isAdmin: value });
  async function reset() {
    setResetLink((await mutate(createPasswordResetMutation, { email })).createPasswordReset);
  }
  const stepDown: Question = {
    title: "Stop being an admin?",
    action: "Step down",
    consequence: "Only another admin can give you the role back.",
    ask: () => setAdmin(false).then(readSession),
  };
  const disable: Question = {
    title: `Disable ${name}?`,
    action: "Disable",
    consequence: "They cannot sign in, and their sessions and API tokens end. Their roles stay.",
    ask: () => mutate(disablePersonMutation, { email }),
  };
  const remove: Question = {
    title: `Remove ${name}?`,
    action: "Remove",
    consequence: "Their account, roles and API tokens are deleted. Their projects stay.",
    ask: () => mutate(removePersonMutation, { email }),
  };
  const item = (label: string, onAction: () => void) => (
    <MenuItem className="option" onAction={onAction}>
      {label}
    </MenuItem>
  );
  const closeLink = () => setResetLink(undefined);

  return (
    <Setting
      title={name}
      detail={
        <>
          {email} · {signedInAt ? "Signed in" : "Never signed in"}{" "}
          {signedInAt && <Ago date={signedInAt} />}
          {invitedBy && ` · Invited by ${invitedBy}`}
          <Refused error={error} />
        </>
      }
    >
      {isSelf && <span className="tag">You</span>}
      {isDisabled && <span className="tag">Disabled</span>}
      <Select
        label={`Role of ${name}`}
        hidesLabel
        options={PORTAL_ROLES}
        value={isAdmin ? "admin" : "member"}
        onChange={(role) =>
          isSelf ? setQuestion(stepDown) : run(() => setAdmin(role === "admin"))
        }
      />
      <MenuTrigger>
        <IconButton icon={Ellipsis} label={`More for ${name}`} />
        <Popover className="popover" placement="bottom end" offset={4}>
          <Menu className="options">
            {isDisabled
              ? item("Enable", () => run(() => mutate(enablePersonMutation, { email })))
              : item("Make a password reset link", () => run(reset))}
            {!isSelf && !isDisabled && item("Disable", () => setQuestion(disable))}
            {!isSelf && item("Remove", () => setQuestion(remove))}
          </Menu>
        </Popover>
      </MenuTrigger>
      {question && (
        <ConfirmDialog
          title={question.title}
          action={question.action}
          onConfirm={() => question.ask().then(onChanged)}
          onClose={() => setQuestion(undefined)}
        >
          {question.consequence}
        </ConfirmDialog>
      )}
      {resetLink && (
        <Dialog title={`Reset the password of ${name}`} onClose={closeLink}>
          <ShownOnce
            label="Reset link"
            value={resetLink}
            hint={`Send it to ${email} yourself. It works once, for a day, and is not shown again.`}
            onDone={closeLink}
          />
        </Dialog>
      )}
    </Setting>
  );
}
