import type { ResultOf } from "gql.tada";
import { graphql } from "./graphql";
import { drawnFragment } from "./queries";

const entryFragment = graphql(`
  fragment Entry on HistoryEntry @_unmask {
    id kind revision base head summary call isCallGiven parameters parametersBefore checkpoint
    commit { title author date }
  }
`);

export const liveGraphsQuery = graphql(`
  query LiveGraphs($project: String!) {
    liveGraphs(project: $project) { id model branch }
    project(name: $project) { role }
  }
`);

export const liveGraphsSubscription = graphql(`
  subscription LiveGraphList($project: String!) {
    liveGraphs(project: $project) {
      id model branch revision revisedAt parameters problem latestChange { summary }
    }
  }
`);

export const liveGraphSubscription = graphql(
  `
  subscription LiveGraph($project: String!, $id: String!) {
    liveGraph(project: $project, id: $id) {
      id model branch revision commit tip drawnAt problem fetchProblem call parameters
      unreadCommits isHistoryCut
      arrangement { version savedBy savedAt open unfold move }
      latestChange { ...Entry }
    }
  }
`,
  [entryFragment],
);

export const liveDrawingQuery = graphql(
  `
  query LiveDrawing($project: String!, $id: String!) {
    liveGraph(project: $project, id: $id) {
      drawnAt
      drawing { graph { ...Drawn } tileIds sources { path text } }
    }
  }
`,
  [drawnFragment],
);

export const liveHistoryQuery = graphql(
  `
  query LiveHistory($project: String!, $id: String!, $first: Int!) {
    liveGraph(project: $project, id: $id) { history(first: $first) { ...Entry } }
  }
`,
  [entryFragment],
);

export const followModelMutation = graphql(`
  mutation FollowModel($project: String!, $model: String!, $branch: String) {
    followModel(project: $project, model: $model, branch: $branch) { id }
  }
`);

export const unfollowModelMutation = graphql(`
  mutation UnfollowModel($project: String!, $id: String!) {
    unfollowModel(project: $project, id: $id)
  }
`);

export const saveArrangementMutation = graphql(`
  mutation SaveArrangement(
    $project: String!, $id: String!, $version: Int!
    $open: String!, $unfold: String!, $move: String!
  ) {
    saveArrangement(
      project: $project, id: $id, expectedVersion: $version
      open: $open, unfold: $unfold, move: $move
    ) { arrangement { version } }
  }
`);

export type LiveGraph = ResultOf<typeof liveGraphSubscription>["liveGraph"];
export type LiveDrawing = ResultOf<typeof liveDrawingQuery>["liveGraph"]["drawing"];
export type HistoryEntry = ResultOf<typeof entryFragment>;
