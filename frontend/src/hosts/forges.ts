/** What can be told about a forge from an address. The server has the last word. */

import type { ForgeKind } from "../api/projects";
import type { Choice } from "../ui/Fields";

export const FORGE_KINDS: Choice<ForgeKind>[] = [
  { id: "GITHUB", label: "GitHub", detail: "Or GitHub Enterprise" },
  { id: "GITLAB", label: "GitLab", detail: "Hosted or self-managed" },
  { id: "GIT", label: "Plain git", detail: "No pull requests" },
];

export function hasPulls(forge: ForgeKind | null): boolean {
  return forge === "GITHUB" || forge === "GITLAB";
}

/** Only where a form starts: most hosts that do not name GitLab are GitHub Enterprise. */
export function likelyKind(address: string): ForgeKind {
  return /gitlab/i.test(address) ? "GITLAB" : "GITHUB";
}

export function withoutScheme(address: string): string {
  return address.replace(/^https?:\/\//, "");
}

export function parseWebAddress(text: string): URL | undefined {
  const address = text.trim();
  return /^https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
}

/** A user name, a token and a query are left behind, so the result is safe in an address. */
export function parsePullUrl(text: string) {
  const { origin, pathname = "" } = parseWebAddress(text) ?? {};
  const [path, repository, number] =
    /^(\/[^/]+\/.+?)\/(?:pull|(?:-\/)?merge_requests)\/(\d+)(?=[/.]|$)/.exec(pathname) ?? [];
  if (!path) return undefined;
  return { url: origin + path, repository: `${origin}${repository}`, number: Number(number) };
}

/** Such as `12`, `#12` or GitLab's `!12`. GraphQL's `Int` holds nine digits. */
export function parsePullNumber(text: string): number | undefined {
  const [, digits] = /^[#!]?([1-9]\d{0,8})$/.exec(text.trim()) ?? [];
  return digits ? Number(digits) : undefined;
}
