import { Outlet, useLocation, useRouter } from "@tanstack/react-router";
import { useEffect, useRef } from "react";
import { IS_GUEST } from "../api/guest";
import { useEvery } from "../watching";
import { isEntrance, signInAddress } from "./addresses";
import { readSession, useIsSessionRead, useSession } from "./session";

/** Sends a stranger to sign in. It only spares them errors: the server guards every answer. */
export function Gate() {
  return IS_GUEST ? <Outlet /> : <MembersGate />;
}

function MembersGate() {
  const { history } = useRouter();
  const isOpen = useLocation({ select: ({ pathname }) => isEntrance(pathname) });
  const isRead = useIsSessionRead();
  const { requiresSignIn, account } = useSession();
  const isBarred = requiresSignIn && !account && !isOpen;
  const wasSignedIn = useRef(false);

  useEvery(60, () => requiresSignIn && readSession());
  useEffect(() => {
    wasSignedIn.current ||= Boolean(account);
    const { href, pathname } = history.location;
    if (isBarred && !isEntrance(pathname)) {
      history.replace(signInAddress(href, wasSignedIn.current ? "SESSION_ENDED" : undefined));
    }
  }, [isBarred, account, history]);

  return isRead && !isBarred ? <Outlet /> : null;
}
