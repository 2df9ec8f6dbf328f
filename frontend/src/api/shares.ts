import type { ResultOf } from "gql.tada";
import { graphql } from "./graphql";

export const sharedQuery = graphql(`
  query Shared {
    shared { project title base head model call inputs view files author expiresAt }
  }
`);

export const shareLinksQuery = graphql(`
  query ShareLinks($project: String!) {
    shareLinks(project: $project, active: true, first: 1000) {
      id url title base head model call files author createdAt expiresAt
    }
  }
`);

export const shareReviewMutation = graphql(`
  mutation ShareReview(
    $project: String!, $base: String!, $head: String!, $model: String, $call: String,
    $days: Int!, $title: String!, $view: String!
  ) {
    link: shareReview(
      project: $project, base: $base, head: $head, model: $model, call: $call,
      days: $days, title: $title, view: $view
    ) { id url files expiresAt }
  }
`);

export const shareGraphMutation = graphql(`
  mutation ShareGraph(
    $project: String!, $rev: String!, $model: String!, $inputs: String,
    $days: Int!, $title: String!, $view: String!
  ) {
    link: shareGraph(
      project: $project, rev: $rev, model: $model, inputs: $inputs,
      days: $days, title: $title, view: $view
    ) { id url files expiresAt }
  }
`);

export const revokeShareLinkMutation = graphql(`
  mutation RevokeShareLink($project: String!, $id: String!) {
    revokeShareLink(project: $project, id: $id) { id }
  }
`);

export const sharerQuery = graphql(`
  query Sharer($project: String!) { project(name: $project) { role } }
`);

export type Shared = ResultOf<typeof sharedQuery>["shared"];
export type NewLink = ResultOf<typeof shareReviewMutation>["link"];
