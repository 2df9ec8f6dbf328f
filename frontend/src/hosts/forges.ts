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

const GITHUB_PAGES = /^(pulls?|tree|blob|commits?|compare|issues|actions|releases|tags|branches)$/;

/** Only where a form starts. GitLab shows in its pages' addresses, its nested groups or its name. */
export function likelyKind(address: string): ForgeKind {
  const [host = "", ...path] = placeOf(address).split("/");
  const [, , page] = path;
  if (path.includes("-")) return "GITLAB";
  if (page === "pull") return "GITHUB";
  return host.includes("gitlab") || (page && !GITHUB_PAGES.test(page)) ? "GITLAB" : "GITHUB";
}

/** Whether the address is that of the repository, or of one of its pages. */
export function isWithin(address: string, repository: string): boolean {
  return `${placeOf(address)}/`.startsWith(`${placeOf(repository)}/`);
}

/** The host and path, without what two addresses of one page may differ by. */
function placeOf(address: string): string {
  return withoutScheme(address.trim().toLowerCase())
    .replace(/^www\./, "")
    .replace(/(\.git)?\/*([?#].*)?$/, "");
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
