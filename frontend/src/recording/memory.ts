/** A project's latest recording, kept for the tab: the job outlasts the page that asked for it. */

import type { Order } from "../api/recording";

export interface Asked {
  order: Order;
  /** The job's, once the server has taken the order. */
  id?: string;
}

const keyOf = (project: string) => `layerdiff-recording:${project}`;

export function recall(project: string): Asked | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(project)) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(project: string, asked: Asked | undefined): void {
  try {
    if (asked?.id) sessionStorage.setItem(keyOf(project), JSON.stringify(asked));
    else sessionStorage.removeItem(keyOf(project));
  } catch {
    // The browser refuses storage, so only the project's recent jobs have it after this page.
  }
}
