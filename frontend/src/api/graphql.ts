import { initGraphQLTada } from "gql.tada";
import type { introspection } from "./generated/introspection";
import type { Diagram, ModelDiff } from "./records";

/** Parses a document, and types it by the schema. */
export const graphql = initGraphQLTada<{
  introspection: introspection;
  scalars: {
    BigInt: number;
    DateTime: string;
    DiagramJSON: Diagram;
    ModelDiffJSON: ModelDiff;
    TextMap: Record<string, string>;
  };
}>();
