/** The one WebSocket that all subscriptions share. It is open only while there are some. */

import { createClient } from "graphql-ws";
import { useSyncExternalStore } from "react";
import { subscriptionExchange } from "urql";
import { createListeners } from "../listeners";

const LONGEST_WAIT = 10_000;
const PING = 15_000;

let isLost = false;
const { subscribe, notify } = createListeners();

function setLost(value: boolean) {
  isLost = value;
  notify();
}

let unanswered: number | undefined;

// Each subscription sends its current state first, so nothing is missed across a reconnection.
export const socket = createClient({
  url: () => `${location.origin.replace(/^http/, "ws")}/graphql`,
  lazyCloseTimeout: 1000,
  keepAlive: PING,
  retryAttempts: Number.POSITIVE_INFINITY,
  shouldRetry: () => true,
  retryWait(retries) {
    // One drop that heals at once is not worth a word.
    if (retries > 0) setLost(true);
    const wait = Math.min(500 * 2 ** retries, LONGEST_WAIT) * (0.5 + Math.random() / 2);
    return new Promise((resolve) => setTimeout(resolve, wait));
  },
  on: {
    connected: () => setLost(false),
    // After sleep or a change of network, a socket may be dead and still look open.
    ping(isReceived) {
      if (!isReceived) unanswered = window.setTimeout(() => socket.terminate(), PING);
    },
    pong: () => clearTimeout(unanswered),
    closed: () => clearTimeout(unanswered),
  },
});

export const socketExchange = subscriptionExchange({
  forwardSubscription: ({ query = "", variables }) => ({
    subscribe: (sink) => ({ unsubscribe: socket.subscribe({ query, variables }, sink) }),
  }),
});

/** Whether subscriptions are waiting for the server to come back. */
export const useIsReconnecting = () => useSyncExternalStore(subscribe, () => isLost);
