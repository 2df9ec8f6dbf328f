/** What the pages before sign-in share. */

import { Link, useLocation } from "@tanstack/react-router";
import { type ReactNode, useEffect } from "react";
import { type AccountLink, accountLinkQuery } from "../api/accounts";
import { codeOf, Reading, useAnswer } from "../api/client";
import mark from "../theme/mark.svg";
import { Pending } from "../ui/Notice";
import { useSession } from "./session";
import "./account.css";

interface Props {
  title: string;
  about?: ReactNode;
  children?: ReactNode;
}

export function Entrance({ title, about, children }: Props) {
  useEffect(() => {
    document.title = `${title} · Layerdiff`;
  }, [title]);
  return (
    <main className="entrance">
      <div className="brand">
        <img src={mark} alt="" width={24} height={24} />
        Layerdiff
      </div>
      <div className="entrance-card">
        <div>
          <h1>{title}</h1>
          {about && <p className="muted">{about}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}

interface LinkedProps {
  kind: AccountLink["kind"];
  /** How to get a link that works. */
  remedy: ReactNode;
  children: (link: AccountLink, secret: string) => ReactNode;
}

/** Checks the one-time link in the address, before anything is typed. */
export function Linked(props: LinkedProps) {
  return (
    <Reading>
      <CheckedLink {...props} />
    </Reading>
  );
}

function CheckedLink({ kind, remedy, children }: LinkedProps) {
  const secret = useLocation({ select: ({ hash }) => hash });
  const { account, requiresSignIn } = useSession();
  const { data, failed } = useAnswer(accountLinkQuery, { secret });
  if (data?.accountLink.kind === kind) return children(data.accountLink, secret);
  if (data || codeOf(failed?.error) === "DEAD_LINK") {
    return (
      <Entrance
        title="This link no longer works"
        about={<>It has been used, revoked or cut short, or it has expired. {remedy}</>}
      >
        <Link to="/" className="button">
          {account || !requiresSignIn ? "All projects" : "Go to sign-in"}
        </Link>
      </Entrance>
    );
  }
  return (
    <main className="entrance">
      <Pending activity="Checking the link" failed={failed} />
    </main>
  );
}
