/** Where projects come from, and the hosts that they may come from. */

import type { ResultOf } from "gql.tada";
import { graphql } from "./graphql";

export const projectNamesQuery = graphql(`
  query ProjectNames { projects { name forge isReady } }
`);

export const projectsQuery = graphql(`
  query Projects {
    projects { name url folder isReady problem latestCommit { title date } }
  }
`);

export const projectSourceQuery = graphql(`
  query ProjectSource($name: String!) {
    project(name: $name) { name role url folder forge hasToken isReady fetchedAt problem }
  }
`);

export const addProjectMutation = graphql(`
  mutation AddProject($url: String!, $name: String, $token: String) {
    added: addProject(url: $url, name: $name, token: $token) { name }
  }
`);

export const addLocalProjectMutation = graphql(`
  mutation AddLocalProject($folder: String!, $name: String) {
    added: addLocalProject(folder: $folder, name: $name) { name }
  }
`);

export const setTokenMutation = graphql(`
  mutation SetProjectToken($project: String!, $token: String) {
    setProjectToken(project: $project, token: $token) { name }
  }
`);

export const removeProjectMutation = graphql(`
  mutation RemoveProject($project: String!) { removeProject(project: $project) }
`);

export const refreshProjectMutation = graphql(`
  mutation RefreshProject($project: String!) { refreshProject(project: $project) { id } }
`);

export const jobsSubscription = graphql(`
  subscription ProjectJobs($project: String!) {
    jobs(project: $project) {
      id kind argument isRoutine state step done total error result attempts createdAt finishedAt
    }
  }
`);

export const hostsQuery = graphql(`
  query ForgeHosts { forgeHosts { origin kind } }
`);

export const projectUrlsQuery = graphql(`
  query ProjectUrls { projects { name url } }
`);

export const allowHostMutation = graphql(`
  mutation AllowForgeHost($url: String!, $kind: ForgeKind!) {
    allowForgeHost(url: $url, kind: $kind) { origin }
  }
`);

export const removeHostMutation = graphql(`
  mutation RemoveForgeHost($url: String!) { removeForgeHost(url: $url) }
`);

export type ListedProject = ResultOf<typeof projectsQuery>["projects"][number];
export type Source = ResultOf<typeof projectSourceQuery>["project"];
export type Job = ResultOf<typeof jobsSubscription>["jobs"][number];
export type Host = ResultOf<typeof hostsQuery>["forgeHosts"][number];
export type ForgeKind = Host["kind"];
