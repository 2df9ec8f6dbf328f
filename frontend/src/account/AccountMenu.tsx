import { useNavigate } from "@tanstack/react-router";
import { Braces, LogOut, type LucideIcon, Server, Settings, UserRound, Users } from "lucide-react";
import { useState } from "react";
import * as Aria from "react-aria-components";
import { signOutMutation } from "../api/accounts";
import { useMutate } from "../api/client";
import { Dialog } from "../ui/Dialog";
import { Refused } from "../ui/Form";
import { leaveFor, useSession } from "./session";
import "./account.css";

/** With no sign-in there is no account, and it holds only the portal's own pages. */
export function AccountMenu() {
  const { account, isAdmin } = useSession();
  const mutate = useMutate();
  const navigate = useNavigate();
  const [failure, setFailure] = useState<unknown>();
  if (!account && !isAdmin) return null;

  const signOut = () => mutate(signOutMutation, {}).then(() => leaveFor("/sign-in"), setFailure);
  const page = (Icon: LucideIcon, label: string, href: string) => (
    <Aria.MenuItem className="option" href={href} textValue={label}>
      <Icon size={14} aria-hidden />
      {label}
    </Aria.MenuItem>
  );
  return (
    <Aria.RouterProvider navigate={(href) => void navigate({ href })}>
      <Aria.MenuTrigger>
        <Aria.Button className="icon-button" aria-label={account ? "Account" : "Portal"}>
          {account ? <Avatar name={account.name} /> : <Settings size={16} aria-hidden />}
        </Aria.Button>
        <Aria.Popover className="popover account-menu" placement="bottom end" offset={6}>
          {account && (
            <div className="account-menu-head">
              <strong className="clipped">{account.name}</strong>
              <span className="clipped hint">{account.email}</span>
            </div>
          )}
          <Aria.Menu className="options">
            {account && page(UserRound, "Account and tokens", "/account")}
            {account && isAdmin && page(Users, "People", "/admin/people")}
            {isAdmin && page(Server, "Forge hosts", "/admin/hosts")}
            {page(Braces, "GraphQL explorer", "/explorer")}
            {account && (
              <>
                <Aria.Separator />
                <Aria.MenuItem className="option" textValue="Sign out" onAction={signOut}>
                  <LogOut size={14} aria-hidden />
                  Sign out
                </Aria.MenuItem>
              </>
            )}
          </Aria.Menu>
        </Aria.Popover>
      </Aria.MenuTrigger>
      {failure !== undefined && (
        <Dialog title="You are still signed in" onClose={() => setFailure(undefined)}>
          <Refused error={failure} />
        </Dialog>
      )}
    </Aria.RouterProvider>
  );
}

function Avatar({ name }: { name: string }) {
  const [initial] = new Intl.Segmenter().segment(name);
  // Drawn by the style sheet, so that the button's name need not contain it.
  return <span className="avatar" data-initial={initial?.segment} aria-hidden />;
}
