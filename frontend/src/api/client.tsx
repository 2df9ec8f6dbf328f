import { createContext, type ReactNode, use, useEffect, useEffectEvent, useState } from "react";
import {
  type AnyVariables,
  Client,
  CombinedError,
  cacheExchange,
  createRequest,
  type DocumentInput,
  fetchExchange,
  Provider,
  useClient,
  useQuery,
  useSubscription,
} from "urql";
import { sessionExchange } from "../account/session";
import { useOnChange } from "../watching";
import { askAfresh, FRESH, freshnessExchange, reask } from "./freshness";
import { GUEST_TOKEN } from "./guest";
import { socketExchange } from "./socket";

const RETRY_MILLISECONDS = 5000;

/** Whenever its value changes, the answers inside it are read again, in place. */
export const Edition = createContext<unknown>(undefined);

/** A page whose Refresh must do more than read again puts its own function here. */
export const Refresh = createContext(() => {});

/** Gives the function that drops every answer of the page, and asks again. */
export const useRefresh = () => use(Refresh);

/**
 * Answers are kept for as long as this stays mounted, and no longer: a branch or the working tree
 * moves on, so opening a page or pressing Refresh reads it again.
 */
export function Reading({ children }: { children: ReactNode }) {
  const [readings, setReadings] = useState(0);
  return (
    <Refresh value={() => setReadings(readings + 1)}>
      <Answers key={readings}>{children}</Answers>
    </Refresh>
  );
}

function Answers({ children }: { children: ReactNode }) {
  const [client] = useState(
    () =>
      new Client({
        url: "/graphql",
        exchanges: [
          cacheExchange,
          freshnessExchange,
          sessionExchange,
          fetchExchange,
          socketExchange,
        ],
        preferGetMethod: false,
        fetchOptions: GUEST_TOKEN ? { headers: { Authorization: `Share ${GUEST_TOKEN}` } } : {},
      }),
  );
  return <Provider value={client}>{children}</Provider>;
}

export interface Failed {
  error: CombinedError;
  retry: () => void;
}

export interface Answer<Data> {
  data?: Data;
  failed?: Failed;
}

/** A query whose data is never that of earlier variables. Neither field is set while it loads. */
export function useAnswer<Data, Variables extends AnyVariables>(
  query: DocumentInput<Data, Variables>,
  variables: Variables,
  pause = false,
): Answer<Data> & { reread: () => void } {
  const client = useClient();
  const [{ data, error, fetching }, execute] = useQuery({ query, variables, pause });
  const request = createRequest(query, variables);
  /** Asks again, and shows the old answer until the new one comes. */
  const reread = () => {
    if (!pause) void reask(client, request);
  };
  useOnChange(use(Edition), reread);
  const [last, setLast] = useState<{ key: number; data: Data }>();
  // A server that is silent or busy for a moment does not take away what is being read.
  const isBehind = Boolean(error && mayPass(error) && last?.key === request.key);
  const catchUp = useEffectEvent(reread);
  useEffect(() => {
    if (!isBehind) return;
    const timer = setInterval(() => catchUp(), RETRY_MILLISECONDS);
    return () => clearInterval(timer);
  }, [isBehind]);
  if (fetching || pause) return { reread };
  if (!error && data && last?.data !== data) setLast({ key: request.key, data });
  if (isBehind) return { data: last?.data, reread };
  if (error) return { failed: { error, retry: () => execute(FRESH) }, reread };
  return { data, reread };
}

/** A subscription's latest data, never that of earlier variables. A refusal ends it. */
export function useLatest<Data, Variables extends AnyVariables>(
  query: DocumentInput<Data, Variables>,
  variables: Variables,
  pause = false,
): Answer<Data> {
  const [{ data, error, operation }, execute] = useSubscription({ query, variables, pause });
  if (pause || operation?.key !== createRequest(query, variables).key) return {};
  return error ? { failed: { error, retry: () => execute() } } : { data };
}

/** Gives the function that runs a mutation. It rejects with the server's error. */
export function useMutate() {
  const client = useClient();
  return async <Data, Variables extends AnyVariables>(
    mutation: DocumentInput<Data, Variables>,
    variables: Variables,
  ): Promise<Data> => dataOf(await client.mutation(mutation, variables));
}

/** As `useMutate`, for a query that is asked when a button is pressed. */
export function useAsk() {
  const client = useClient();
  return async <Data, Variables extends AnyVariables>(
    query: DocumentInput<Data, Variables>,
    variables: Variables,
  ): Promise<Data> => dataOf(await askAfresh(client, query, variables));
}

function dataOf<Data>({ data, error }: { data?: Data; error?: CombinedError }): Data {
  if (error || !data) throw error;
  return data;
}

/** The code of the server's refusal, such as `CONFLICT`. */
export function codeOf(error: unknown): unknown {
  return error instanceof CombinedError ? error.graphQLErrors[0]?.extensions.code : undefined;
}

/** Whether the same request may yet succeed: the server was silent, or said when to ask again. */
export function mayPass({ graphQLErrors: [refusal] }: CombinedError): boolean {
  return !refusal || "retryAfter" in refusal.extensions;
}

export function messageOf(error: unknown): string {
  if (error instanceof CombinedError) {
    return error.graphQLErrors[0]?.message ?? "The server did not answer.";
  }
  return error instanceof Error ? error.message : String(error);
}
