/** Recording on the server: the project's switch, and the job that runs a model. */

import type { VariablesOf } from "gql.tada";
import { graphql } from "./graphql";

export const recordingQuery = graphql(`
  query Recording($project: String!) { project(name: $project) { role runsCaptures } }
`);

export const serviceProblemQuery = graphql(`
  query CaptureServiceProblem($project: String!) { captureServiceProblem(project: $project) }
`);

export const enableCapturesMutation = graphql(`
  mutation EnableCaptures($project: String!) { enableCaptures(project: $project) { name } }
`);

export const disableCapturesMutation = graphql(`
  mutation DisableCaptures($project: String!) { disableCaptures(project: $project) { name } }
`);

export const recordMutation = graphql(`
  mutation RecordCapture(
    $project: String!
    $model: String!
    $inputs: String!
    $rev: String!
    $device: String!
    $train: Boolean!
  ) {
    recordCapture(
      project: $project
      model: $model
      inputs: $inputs
      rev: $rev
      device: $device
      train: $train
    ) { id }
  }
`);

export const recordingJobQuery = graphql(`
  query RecordingJob($project: String!, $id: String!) {
    job(project: $project, id: $id) { state step done total error result }
  }
`);

export type Order = Omit<VariablesOf<typeof recordMutation>, "project">;
