/** Sends a document exactly as typed, which the Canvas's own client would add fields to. */

import {
  buildClientSchema,
  type GraphQLSchema,
  getIntrospectionQuery,
  getOperationAST,
  parse,
} from "graphql";
import { socket } from "../api/socket";

interface Request {
  query: string;
  variables?: Record<string, unknown>;
}

/** One answer, or a subscription's until it ends or is stopped. */
export async function send(
  request: Request,
  signal: AbortSignal,
  onAnswer: (answer: unknown) => void,
) {
  if (getOperationAST(parse(request.query))?.operation !== "subscription") {
    return onAnswer(await post(request, signal));
  }
  await new Promise<void>((complete) => {
    const error = (errors: unknown) => {
      onAnswer({ errors });
      complete();
    };
    signal.addEventListener(
      "abort",
      socket.subscribe(request, { next: onAnswer, error, complete }),
    );
  });
}

async function post(request: Request, signal?: AbortSignal) {
  const response = await fetch("/graphql", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
    signal,
  });
  if (!response.headers.get("Content-Type")?.includes("json")) throw Error(await response.text());
  return response.json();
}

export async function readSchema(): Promise<GraphQLSchema> {
  const { data, errors } = await post({ query: getIntrospectionQuery() });
  if (errors) throw Error(errors[0].message);
  return buildClientSchema(data);
}
