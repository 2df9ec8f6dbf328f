import { createContext, type ReactNode, use, useState } from "react";
import {
  type AnyVariables,
  Client,
  type CombinedError,
  cacheExchange,
  type DocumentInput,
  fetchExchange,
  Provider,
  useQuery,
} from "urql";

const Refresh = createContext(() => {});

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
        exchanges: [cacheExchange, fetchExchange],
        preferGetMethod: false,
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
): Answer<Data> {
  const [{ data, error, fetching }, execute] = useQuery({ query, variables, pause });
  if (fetching || pause) return {};
  if (error) return { failed: { error, retry: () => execute({ requestPolicy: "network-only" }) } };
  return { data };
}
