import type { ResultOf } from "gql.tada";
import { graphql } from "./graphql";

export const projectQuery = graphql(`
  query Project($name: String!) {
    project(name: $name) {
      name hasWorkingTree hasUncommittedChanges defaultRevision defaultBranch
      refs { name kind commit }
      commits(first: 30) { id title parents }
    }
  }
`);

export const historyQuery = graphql(`
  query History($project: String!, $rev: String!, $after: String, $first: Int!) {
    project(name: $project) {
      commits(rev: $rev, first: $first, after: $after) { id title author date parents }
    }
  }
`);

export const modelsQuery = graphql(`
  query Models($project: String!, $rev: String) {
    models(project: $project, rev: $rev) {
      models { target name span { file line endLine } }
      notes { file line message old }
    }
  }
`);

export const factoriesQuery = graphql(`
  query Factories($project: String!, $rev: String) {
    factories(project: $project, rev: $rev) { target name span { file line endLine } }
  }
`);

export const commitQuery = graphql(`
  query Commit($project: String!, $rev: String!) {
    project(name: $project) { commit(rev: $rev) { id title date parents } }
  }
`);

export const weightsFragment = graphql(`
  fragment Weighed on Weights @_unmask {
    complete total tied assumptions
    foldedState { key shape count }
    failure { file line message old }
    notes { file line message old }
  }
`);

export const drawnFragment = graphql(
  `
  fragment Drawn on Graph @_unmask {
    revision digest complete diagram
    notes { file line message old }
    weights { ...Weighed }
    shapes { mismatch { node message } notes { file line message old } }
  }
`,
  [weightsFragment],
);

export const graphQuery = graphql(
  `
  query Graph($project: String!, $model: String!, $rev: String!, $inputs: String) {
    graph(project: $project, model: $model, rev: $rev, inputs: $inputs) { ...Drawn }
  }
`,
  [drawnFragment],
);

export const suggestedCallsQuery = graphql(`
  query SuggestedCalls($project: String!, $model: String!, $rev: String!) {
    suggestedCalls(project: $project, model: $model, rev: $rev)
  }
`);

export const pythonExportQuery = graphql(`
  query PythonExport($project: String!, $model: String!, $rev: String!) {
    pythonExport(project: $project, model: $model, rev: $rev)
  }
`);

export const reviewQuery = graphql(`
  query Review($project: String!, $base: String!, $head: String!, $preview: Boolean!) {
    review(project: $project, base: $base, head: $head, preview: $preview) {
      provisional base head baseDigest headDigest
      baseCommit { title }
      headCommit { title parents }
      models {
        target status builtIn renamedFrom
        changes { status }
        weights { built }
        weightsSummary { outcome headline }
      }
      files { path before after }
      notes { file line message old }
    }
  }
`);

export const modelDiffQuery = graphql(`
  query ModelDiff(
    $project: String!, $base: String!, $head: String!, $model: String!, $call: String
  ) {
    modelDiff(project: $project, base: $base, head: $head, model: $model, call: $call) {
      document
      model {
        weightsSummary {
          outcome headline explanation difference counts origin
          notes { file line message old }
          keys { change count rows { key shape renamedTo count } }
        }
      }
    }
  }
`);

export const sourcesQuery = graphql(`
  query Sources($project: String!, $base: String!, $head: String!, $path: String!) {
    before: source(project: $project, rev: $base, path: $path) { path text }
    after: source(project: $project, rev: $head, path: $path) { path text }
  }
`);

export const digestsQuery = graphql(`
  query Digests($project: String!, $base: String!, $head: String!) {
    project(name: $project) { base: digest(rev: $base) head: digest(rev: $head) }
  }
`);

export type Project = ResultOf<typeof projectQuery>["project"];
export type Review = ResultOf<typeof reviewQuery>["review"];
export type ReviewedModel = Review["models"][number];
export type DrawnGraph = ResultOf<typeof graphQuery>["graph"];
export type Weights = NonNullable<DrawnGraph["weights"]>;
export type WeightsSummary = NonNullable<
  ResultOf<typeof modelDiffQuery>["modelDiff"]["model"]["weightsSummary"]
>;
export type Outcome = WeightsSummary["outcome"];
