/** Pull requests, their bot and their webhook. */

import type { ResultOf } from "gql.tada";
import { graphql } from "./graphql";

export const pullsQuery = graphql(`
  query PullRequests($project: String!, $state: PullRequestState!, $first: Int!, $after: Int) {
    pullRequests(project: $project, state: $state, first: $first, after: $after) {
      number title author state isDraft isFork baseBranch headBranch updatedAt
    }
  }
`);

export const pullQuery = graphql(`
  query PullRequest($project: String!, $number: Int!) {
    pullRequest(project: $project, number: $number) {
      number title author state isDraft baseBranch headBranch url
    }
  }
`);

export const pullRangeQuery = graphql(`
  query PullRequestRange($project: String!, $number: Int!) {
    pullRequest(project: $project, number: $number) { base head }
  }
`);

export const pullUpdatedQuery = graphql(`
  query PullRequestUpdated($project: String!, $number: Int!, $base: String!, $head: String!) {
    pullRequestUpdated(project: $project, number: $number, base: $base, head: $head)
  }
`);

export const findPullQuery = graphql(`
  query FindPullRequest($url: String!) { findPullRequest(url: $url) { project number } }
`);

export const botQuery = graphql(`
  query PullRequestBot($project: String!) {
    pullRequestBot(project: $project) { isEnabled failOn problem checkedAt }
    webhook(project: $project) { url createdAt deliveredAt }
  }
`);

export const setBotMutation = graphql(`
  mutation SetPullRequestBot($project: String!, $enabled: Boolean!, $failOn: FailOn) {
    setPullRequestBot(project: $project, enabled: $enabled, failOn: $failOn) { isEnabled }
  }
`);

export const createWebhookMutation = graphql(`
  mutation CreateWebhook($project: String!) { createWebhook(project: $project) { url secret } }
`);

export const removeWebhookMutation = graphql(`
  mutation RemoveWebhook($project: String!) { removeWebhook(project: $project) }
`);

export type Bot = ResultOf<typeof botQuery>["pullRequestBot"];
export type Webhook = ResultOf<typeof botQuery>["webhook"];
export type ListedPull = ResultOf<typeof pullsQuery>["pullRequests"][number];
export type Pull = ResultOf<typeof pullQuery>["pullRequest"];
export type PullState = Pull["state"];
