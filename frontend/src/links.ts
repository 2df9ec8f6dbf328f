/** The addresses of the pages, as `Link` and `navigate` take them. */

import { linkOptions } from "@tanstack/react-router";
import type { ViewSearch } from "./address";
import { EMPTY } from "./names";

export function projectLink(project: string, search: ViewSearch = {}) {
  return linkOptions({ to: "/p/$project", params: { project }, search });
}

export function modelLink(project: string, search: ViewSearch) {
  return linkOptions({ to: "/p/$project/graph", params: { project }, search });
}

export function liveLink(project: string, id: string, search: ViewSearch = {}) {
  return linkOptions({ to: "/p/$project/live/$id", params: { project, id }, search });
}

export function capturesLink(project: string, search: ViewSearch = {}) {
  return linkOptions({ to: "/p/$project/captures", params: { project }, search });
}

export function captureLink(project: string, id: string, search: ViewSearch = {}) {
  return linkOptions({ to: "/p/$project/capture/$id", params: { project, id }, search });
}

export function compareCapturesLink(
  project: string,
  before: string,
  after: string,
  search: ViewSearch = {},
) {
  const params = { project, before, after };
  return linkOptions({ to: "/p/$project/compare-captures/$before/$after", params, search });
}

/**
 * The view of a model's page, of the live graph with this id and the entry of this title, or of the
 * stored capture with this id.
 */
export type Origin = ViewSearch & { live?: string; title?: string; stored?: string };

export function originLink(project: string, { live, title, stored, ...search }: Origin) {
  if (stored) return captureLink(project, stored, search);
  return live ? liveLink(project, live, search) : modelLink(project, search);
}

export function reviewLink(project: string, base: string, head: string, search: ViewSearch = {}) {
  const params = { project, _splat: `${base}...${head}` };
  return linkOptions({ to: "/p/$project/review/$", params, search });
}

export function settingsLink(project: string) {
  return linkOptions({ to: "/p/$project/settings", params: { project } });
}

/** Leads on to the review of the commits that the pull request has when it is opened. */
export function pullLink(project: string, number: number, search: ViewSearch = {}) {
  const params = { project, number: String(number) };
  return linkOptions({ to: "/p/$project/pull/$number", params, search });
}

/** The two sides of what a commit changed. */
export function sidesOf({ id, parents }: { id: string; parents: string[] }): [string, string] {
  return [parents[0] ?? EMPTY, id];
}
