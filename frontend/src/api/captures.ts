/** Stored captures. Their files travel by `transfers.ts`. */

import type { ResultOf } from "gql.tada";
import { graphql } from "./graphql";
import { weightsFragment } from "./queries";

export const listedFragment = graphql(`
  fragment Listed on StoredCapture @_unmask {
    id digest target model inputs devices training failed parameters flops size
    author createdAt commit canDelete
  }
`);

export const capturesQuery = graphql(
  `
  query Captures($project: String!, $model: String, $search: String!, $first: Int!, $after: String) {
    captures(project: $project, model: $model, search: $search, first: $first, after: $after) {
      ...Listed
    }
  }
`,
  [listedFragment],
);

export const captureQuery = graphql(
  `
  query Capture($project: String!, $id: String!) {
    capture(project: $project, id: $id) {
      ...Listed
      graph {
        complete diagram sources
        run { gradients torch python failedNode }
        notes { file line message old }
        weights { ...Weighed }
      }
    }
  }
`,
  [listedFragment, weightsFragment],
);

export const captureEndingQuery = graphql(`
  query CaptureEnding($project: String!, $id: String!) {
    capture(project: $project, id: $id) { id failed }
  }
`);

export const captureSourcesQuery = graphql(`
  query CaptureSources($project: String!, $base: String!, $head: String!, $path: String!) {
    before: captureSource(project: $project, id: $base, path: $path) { path text }
    after: captureSource(project: $project, id: $head, path: $path) { path text }
  }
`);

export const deleteCaptureMutation = graphql(`
  mutation DeleteCapture($project: String!, $id: String!) {
    deleteCapture(project: $project, id: $id)
  }
`);

export type ListedCapture = ResultOf<typeof listedFragment>;
export type OpenedCapture = ResultOf<typeof captureQuery>["capture"];
