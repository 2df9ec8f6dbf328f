/** The addresses on either side of the gate. */

import { stringifySearch } from "../address";

const ENTRANCES = ["/sign-in", "/set-up", "/invitation", "/reset-password"];

export const isEntrance = (path: string) => ENTRANCES.includes(path);

/** `failure` is a code that the sign-in page puts into words. */
export function signInAddress(next: string, failure?: string): string {
  return `/sign-in${stringifySearch({ failure, next: next === "/" ? undefined : next })}`;
}

/** The path to go on to. Anyone can write `next`, so one that leaves the portal means home. */
export function returnPath(next: string | undefined, origin: string): string {
  const url = URL.canParse(next ?? "", origin) ? new URL(next ?? "", origin) : undefined;
  if (url?.origin !== origin || !/^\/(?!\/)/.test(url.pathname)) return "/";
  return url.pathname + url.search + url.hash;
}
