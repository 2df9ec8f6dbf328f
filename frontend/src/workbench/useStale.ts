import { useEffect, useState } from "react";
import { useClient } from "urql";
import { askAfresh } from "../api/freshness";
import { digestsQuery } from "../api/queries";
import type { Revisions } from "../code/CodePane";
import { canMove } from "../names";

const INTERVAL_MILLISECONDS = 2000;
/** A slow repository is asked less often, so that polling keeps to a tenth of one core. */
const REST_FACTOR = 10;

/**
 * Whether the revisions now hold other sources than those on show, given by their digests. It only
 * asks for digests: reading the sources again is left to Refresh.
 */
export function useStale(
  { project, base, head }: Revisions,
  baseDigest: string | undefined,
  headDigest: string | undefined,
): boolean {
  const client = useClient();
  const [isStale, setStale] = useState(false);
  useEffect(() => {
    if (!baseDigest || !headDigest || !(canMove(base) || canMove(head))) return;
    const stopped = new AbortController();
    const { signal } = stopped;
    let timer = setTimeout(check, INTERVAL_MILLISECONDS);

    async function check() {
      clearTimeout(timer);
      if (document.hidden) return;
      const start = performance.now();
      const { data, error } = await askAfresh(client, digestsQuery, { project, base, head });
      if (signal.aborted) return;
      // A revision that can no longer be read has changed too. A silent server says nothing.
      if (!error?.networkError) {
        setStale(data?.project.base !== baseDigest || data?.project.head !== headDigest);
      }
      const rest = REST_FACTOR * (performance.now() - start);
      clearTimeout(timer);
      timer = setTimeout(check, Math.max(INTERVAL_MILLISECONDS, rest));
    }

    window.addEventListener("focus", check, { signal });
    document.addEventListener("visibilitychange", check, { signal });
    return () => {
      stopped.abort();
      clearTimeout(timer);
    };
  }, [client, project, base, head, baseDigest, headDigest]);
  return isStale;
}
