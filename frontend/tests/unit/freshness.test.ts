import { Client, cacheExchange, createRequest, fetchExchange, type TypedDocumentNode } from "urql";
import { expect, test, vi } from "vitest";
import { askAfresh, freshnessExchange, reask } from "../../src/api/freshness";

type Counted = { counter: { count: number } };

const request = createRequest("query Count { counter { count } }", {});
const COUNT = request.query as TypedDocumentNode<Counted>;
const ADD = "mutation Add { counter { count } }";

/** A server that reads its count when a query arrives, and answers when it is told to. */
function startCounter() {
  const server = { count: 0, held: [] as (() => void)[], queries: 0 };
  async function fetch(_: unknown, options?: RequestInit) {
    const isMutation = String(options?.body).includes("mutation");
    if (isMutation) server.count++;
    const data = { counter: { __typename: "Counter", count: server.count } };
    if (!isMutation) {
      server.queries++;
      await new Promise<void>((release) => server.held.push(release));
    }
    return Response.json({ data });
  }
  const client = new Client({
    url: "/graphql",
    exchanges: [cacheExchange, freshnessExchange, fetchExchange],
    preferGetMethod: false,
    fetch,
  });
  const arrival = () => vi.waitFor(() => expect(server.held).toHaveLength(1), { interval: 1 });
  async function answer() {
    await arrival();
    server.held.pop()?.();
  }
  function show() {
    const counts: number[] = [];
    const { unsubscribe } = client.query(COUNT, {}).subscribe(({ data, stale }) => {
      if (data && !stale) counts.push(data.counter.count);
    });
    return { counts, unsubscribe };
  }
  return { server, client, arrival, answer, show };
}

test("questions asked during a request share one that leaves after it", async () => {
  const { server, client, arrival, answer } = startCounter();
  const first = askAfresh(client, COUNT, {});
  await arrival();
  server.count = 1;
  const later = [askAfresh(client, COUNT, {}), askAfresh(client, COUNT, {})];
  await answer();
  await answer();
  const results = await Promise.all([first, ...later]);
  expect(results.map(({ data }) => data?.counter.count)).toEqual([0, 1, 1]);
  expect(server.queries).toBe(2);
});

test("what is on show is read again after the request under way", async () => {
  const { server, client, arrival, answer, show } = startCounter();
  const { counts } = show();
  await arrival();
  server.count = 1;
  void reask(client, request);
  void reask(client, request);
  await answer();
  await answer();
  await vi.waitFor(() => expect(counts).toEqual([0, 1]));
  expect(server.queries).toBe(2);
});

test("the answer to a poll does not overwrite what a mutation has changed since", async () => {
  const { client, arrival, answer, show } = startCounter();
  const { counts } = show();
  await answer();
  await vi.waitFor(() => expect(counts).toEqual([0]));
  await reask(client, request);
  await arrival();
  await client.mutation(ADD, {});
  await answer();
  await answer();
  await vi.waitFor(() => expect(counts).toEqual([0, 0, 1]));
});

test("a request that is given up holds back no question", async () => {
  const { server, client, arrival, answer, show } = startCounter();
  const { unsubscribe } = show();
  await arrival();
  server.held.pop();
  server.count = 1;
  const later = askAfresh(client, COUNT, {});
  unsubscribe();
  await answer();
  expect((await later).data?.counter.count).toBe(1);
});
