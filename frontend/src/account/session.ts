/** Who is at this browser. It outlives the pages, so it has a client of its own. */

import { useSyncExternalStore } from "react";
import { Client, fetchExchange, mapExchange } from "urql";
import { type Session, sessionQuery } from "../api/accounts";
import { askAfresh, freshnessExchange } from "../api/freshness";
import { createListeners } from "../listeners";

/** While the server does not answer. Each page then says so itself. */
const UNKNOWN: Session = {
  requiresSignIn: false,
  needsSetUp: false,
  singleSignOn: null,
  isAdmin: false,
  isReadOnly: false,
  account: null,
};

const client = new Client({
  url: "/graphql",
  exchanges: [freshnessExchange, fetchExchange],
  preferGetMethod: false,
});
const { subscribe, notify } = createListeners();
let current: Session | undefined;
let questions = 0;
let isLeaving = false;

/** Asks the server again. Only the latest question's answer counts. */
export async function readSession(): Promise<void> {
  const question = ++questions;
  const { data } = await askAfresh(client, sessionQuery, {});
  if (question !== questions || isLeaving) return;
  const [before, after] = [current?.account, data?.session.account];
  // Someone else has signed in from another tab, and this page holds the first one's answers.
  if (before && after && before.email !== after.email) return location.reload();
  current = data?.session ?? current ?? UNKNOWN;
  notify();
}

/** Notices, in any page's answers, that the session has ended or the server is back. */
export const sessionExchange = mapExchange({
  onResult({ data, error }) {
    const isRefused = error?.graphQLErrors.some(
      ({ extensions }) => extensions.code === "UNAUTHENTICATED",
    );
    if (current && (isRefused || (data && current === UNKNOWN))) void readSession();
  },
});

export const useIsSessionRead = () => useSyncExternalStore(subscribe, () => current !== undefined);

/** The gate shows no page before it is read. A guest's is never read, and has no account. */
export const useSession = () => useSyncExternalStore(subscribe, () => current ?? UNKNOWN);

/**
 * Loads a page afresh after signing in or out, which drops every answer and the socket, and tells
 * a password manager that the form has worked. It never settles, so that the form stays busy.
 */
export function leaveFor(address: string): Promise<never> {
  isLeaving = true;
  location.replace(address);
  return new Promise(() => {});
}
