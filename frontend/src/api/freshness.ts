/**
 * urql gives a query the answer of the same query that is already under way, which the server may
 * have worked out before the event that made us ask. These wait for that one, and then ask.
 */

import {
  type AnyVariables,
  type Client,
  createRequest,
  type DocumentInput,
  type Exchange,
  type GraphQLRequest,
  type Operation,
  type OperationResult,
} from "urql";
import { filter, pipe, tap } from "wonka";

export const FRESH = { requestPolicy: "network-only" } as const;

/** For each query under way, by its key: who waits for it to end. */
const flightsOf = new WeakMap<Client, Map<number, (() => void)[]>>();

/** Lets one request of each query out at a time. It belongs after the cache. */
export const freshnessExchange: Exchange = ({ client, forward }) => {
  const flights = new Map<number, (() => void)[]>();
  flightsOf.set(client, flights);

  function land({ key }: Operation) {
    for (const wake of flights.get(key) ?? []) wake();
    flights.delete(key);
  }

  function mayLeave(operation: Operation): boolean {
    if (operation.kind === "teardown") land(operation);
    if (operation.kind !== "query") return true;
    // The cache asks again after a mutation, and the older answer could overwrite the newer.
    if (flights.has(operation.key)) {
      void reask(client, operation);
      return false;
    }
    flights.set(operation.key, []);
    return true;
  }

  return (operations) =>
    pipe(
      forward(pipe(operations, filter(mayLeave))),
      tap(({ operation }) => land(operation)),
    );
};

function landing(client: Client, key: number): Promise<void> {
  const waiters = flightsOf.get(client)?.get(key);
  return new Promise((wake) => (waiters ? waiters.push(wake) : wake()));
}

/** Sends a new answer to whatever still shows this query. */
export async function reask(client: Client, request: GraphQLRequest): Promise<void> {
  await landing(client, request.key);
  client.reexecuteOperation(client.createRequestOperation("query", request, FRESH));
}

/** The answer to a request that leaves after this call. */
export async function askAfresh<Data, Variables extends AnyVariables>(
  client: Client,
  query: DocumentInput<Data, Variables>,
  variables: Variables,
): Promise<OperationResult<Data, Variables>> {
  await landing(client, createRequest(query, variables).key);
  return client.query(query, variables, FRESH);
}
