/** The loading, empty and error states of every screen. */

import { Link } from "@tanstack/react-router";
import { CircleAlert, History, Link2Off, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useSession } from "../account/session";
import { type Failed, mayPass, messageOf, useRefresh } from "../api/client";
import { IS_GUEST } from "../api/guest";
import { Sentence } from "./Sentence";

interface NoticeProps {
  icon: LucideIcon;
  title: string;
  role?: "alert";
  children?: ReactNode;
}

export function Notice({ icon: Icon, title, role, children }: NoticeProps) {
  return (
    <div className="notice" role={role}>
      <span className="notice-icon">
        <Icon size={20} strokeWidth={1.75} aria-hidden />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

const TITLES = new Map<unknown, string>([
  ["UNKNOWN_PROJECT", "Unknown project"],
  ["UNKNOWN_REVISION", "Unknown revision"],
  ["UNKNOWN_TARGET", "Unknown model"],
  ["FORBIDDEN", "This is not open to you"],
  ["LIMIT_EXCEEDED", "This is too large"],
  ["DEADLINE_EXCEEDED", "This took too long"],
  ["SERVER_BUSY", "The server is busy"],
  ["RATE_LIMITED", "There have been too many requests"],
  ["BAD_ADDRESS", "This address cannot be used"],
  ["NO_MATCHING_PROJECT", "No project has this repository"],
  ["NO_PULL_REQUESTS", "This project has no pull requests"],
  ["HOST_NOT_ALLOWED", "The host is not allowed"],
  ["FORGE_UNREACHABLE", "The forge did not answer"],
  ["FORGE_DENIED", "The forge refused access"],
  ["FORGE_NOT_FOUND", "Not found on the forge"],
  ["FORGE_RATE_LIMITED", "The forge asks to wait"],
  ["MISSING_REF", "The forge no longer has these commits"],
]);

interface PendingProps {
  /** What is going on, such as `Comparing revisions`. */
  activity: string;
  failed?: Failed;
  /** A way out, shown beside the error. */
  children?: ReactNode;
}

/** Stands in for an answer that has not come: still loading, or failed. */
export function Pending({ activity, failed, children }: PendingProps) {
  const refresh = useRefresh();
  const { isAdmin, account } = useSession();
  if (!failed) {
    return (
      <div className="notice loading" role="status">
        <span className="spinner" />
        {activity}…
      </div>
    );
  }
  const [refusal] = failed.error.graphQLErrors;
  if (refusal?.extensions.code === "STALE_SNAPSHOT") {
    return (
      <Notice icon={History} title="This view is stale" role="alert">
        <p>The files have changed since it was read.</p>
        <button type="button" className="button" onClick={refresh}>
          Refresh
        </button>
      </Notice>
    );
  }
  if (IS_GUEST && refusal?.extensions.code === "UNAUTHENTICATED") {
    return (
      <Notice icon={Link2Off} title="This link does not open" role="alert">
        <p>
          <Sentence>{`${refusal.message}. Ask its sender for a new one.`}</Sentence>
        </p>
      </Notice>
    );
  }
  // The server does not tell a project that is closed to the reader from one that is not there.
  const mayLackRole = refusal?.extensions.code === "UNKNOWN_PROJECT" && account && !isAdmin;
  const title = refusal
    ? (TITLES.get(refusal.extensions.code) ?? "This could not be read")
    : "The server did not answer";
  return (
    <Notice
      icon={CircleAlert}
      title={mayLackRole ? "You cannot open this project" : title}
      role="alert"
    >
      <p>
        {mayLackRole ? (
          `Either it does not exist, or you have no role in it. Ask one of its admins to add ${account.email}.`
        ) : (
          <Sentence>{refusal?.message ?? "Check that Layerdiff is still running."}</Sentence>
        )}
      </p>
      <div className="notice-actions">
        <button type="button" className="button" onClick={failed.retry}>
          Try again
        </button>
        {refusal?.extensions.code === "UNKNOWN_PROJECT" ? (
          <Link to="/" className="button">
            All projects
          </Link>
        ) : (
          children
        )}
      </div>
    </Notice>
  );
}

/** A small `Pending`, for a part of a disclosure. */
export function Busy({ children }: { children: string }) {
  return (
    <p className="busy" role="status">
      <span className="spinner" />
      {children}…
    </p>
  );
}

/** A failure in the place where it was caused. */
export function Problem({ failed }: { failed: Failed }) {
  return (
    <p className="problem" role="alert">
      <CircleAlert size={13} aria-hidden />
      <span>
        {messageOf(failed.error)} {/* Any other refusal would only be repeated. */}
        {mayPass(failed.error) && (
          <button type="button" className="retry" onClick={failed.retry}>
            Try again
          </button>
        )}
      </span>
    </p>
  );
}
