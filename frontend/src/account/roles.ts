import type { Invitation, Member } from "../api/accounts";
import type { Choice } from "../ui/Fields";

export const PROJECT_ROLES: Choice<Member["role"]>[] = [
  { id: "VIEWER", label: "Viewer", detail: "Reads models and reviews" },
  { id: "EDITOR", label: "Editor", detail: "Also follows, arranges and shares" },
  { id: "ADMIN", label: "Admin", detail: "Also manages settings and members" },
];

export type PortalRole = "member" | "admin";

export const PORTAL_ROLES: Choice<PortalRole>[] = [
  { id: "member", label: "Member", detail: "Sees the projects that they are in" },
  { id: "admin", label: "Admin", detail: "Manages people, hosts and every project" },
];

/** What an invitation makes someone, such as `an editor of nets`. */
export function offerOf(link: Pick<Invitation, "makesAdmin" | "project" | "role">): string {
  if (link.role) {
    return `${link.role === "VIEWER" ? "a" : "an"} ${link.role.toLowerCase()} of ${link.project}`;
  }
  return link.makesAdmin ? "an admin of the portal" : "a member of the portal";
}

export function mayEditAs(role: string | null | undefined): boolean {
  return role === "EDITOR" || role === "ADMIN";
}
