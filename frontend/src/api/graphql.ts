import { initGraphQLTada } from "gql.tada";
import type { introspection } from "./generated/introspection";
import type { CaptureComparison, Diagram, ModelDiff } from "./records";

/** Parses a document, and types it by the schema. */
export const graphql = initGraphQLTada<{
  introspection: introspection;
  scalars: {
    BigInt: number;
    CaptureComparisonJSON: CaptureComparison;
    DateTime: string;
    DiagramJSON: Diagram;
    ModelDiffJSON: ModelDiff;
    TextMap: Record<string, string>;
  };
}>();
