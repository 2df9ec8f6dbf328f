/** What a review shows of its pull request. */

import { ArrowUpRight, CloudOff, History } from "lucide-react";
import { Button } from "react-aria-components";
import { messageOf } from "../api/client";
import type { Pull } from "../api/pulls";
import { parseWebAddress } from "../hosts/forges";
import { Disclosure } from "../ui/Disclosure";
import { Sentence } from "../ui/Sentence";
import { stateOf } from "./states";
import type { PinnedPull } from "./usePinnedPull";
import "./pulls.css";

/** Its number and state, as a link to the forge. */
export function PullMark({ pull }: { pull: Pull }) {
  const { label, Icon } = stateOf(pull);
  const address = parseWebAddress(pull.url);
  return (
    <a
      className="pull-mark"
      href={address?.href}
      target="_blank"
      rel="noreferrer"
      title={`By ${pull.author}: ${pull.headBranch} → ${pull.baseBranch}\nOpen on ${address?.host}`}
    >
      <Icon size={13} aria-hidden />#{pull.number}{" "}
      <span className="muted">· {label.toLowerCase()}</span>
      <ArrowUpRight size={12} aria-label="on the forge" role="img" />
    </a>
  );
}

export function hasNews({ isUpdated, refresh, error }: PinnedPull): boolean {
  return Boolean(isUpdated || refresh.isPending || refresh.error || error);
}

/** That it has moved on, or why that cannot be told. */
export function PullNotice({ pinned: { isUpdated, refresh, error } }: { pinned: PinnedPull }) {
  const failure = refresh.error ?? error;
  const failed = refresh.error ? "Refresh failed" : "Updates unknown";
  return (
    <span className="pull-notice" role="status" aria-label="Pull request">
      {(isUpdated || refresh.isPending) && (
        <span className="stale">
          {refresh.isPending ? <span className="spinner" /> : <History size={13} aria-hidden />}
          {isUpdated ? "PR updated" : "Asking the forge"}
          <Button aria-disabled={refresh.isPending} onPress={() => refresh.run()}>
            Refresh
          </Button>
        </span>
      )}
      {failure !== undefined && (
        <Disclosure
          label={failed}
          summary={
            <>
              <CloudOff size={13} aria-hidden />
              {failed}
            </>
          }
        >
          {() => (
            <section>
              <p>
                <Sentence>{messageOf(failure)}</Sentence>
              </p>
              <p className="muted">This review stays on the commits that it was opened with.</p>
            </section>
          )}
        </Disclosure>
      )}
    </span>
  );
}
