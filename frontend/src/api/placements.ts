/** Reviews on captures, and the comparison of two captures. */

import type { ResultOf } from "gql.tada";
import { listedFragment } from "./captures";
import { graphql } from "./graphql";

export const matchingCapturesQuery = graphql(
  `
  query MatchingCaptures($project: String!, $base: String!, $head: String!, $model: String!) {
    matchingCaptures(project: $project, base: $base, head: $head, model: $model) {
      side isOfModel
      capture { ...Listed }
    }
  }
`,
  [listedFragment],
);

export const captureOverlayQuery = graphql(
  `
  query CaptureOverlay(
    $project: String!, $base: String!, $head: String!, $model: String!, $call: String, $id: String!
  ) {
    capture(project: $project, id: $id) { ...Listed }
    captureOverlay(
      project: $project, base: $base, head: $head, model: $model, call: $call, capture: $id
    ) {
      side explanation sources diagram
      placements { explanation }
    }
  }
`,
  [listedFragment],
);

export const compareCapturesQuery = graphql(
  `
  query CompareCaptures($project: String!, $before: String!, $after: String!) {
    before: capture(project: $project, id: $before) { ...Listed graph { sources } }
    after: capture(project: $project, id: $after) { ...Listed graph { sources } }
    compareCaptures(project: $project, before: $before, after: $after) { document diagram }
  }
`,
  [listedFragment],
);

export type Match = ResultOf<typeof matchingCapturesQuery>["matchingCaptures"][number];
export type Overlaid = ResultOf<typeof captureOverlayQuery>;
export type Compared = ResultOf<typeof compareCapturesQuery>;
