/** What a share link opens: one review or graph, and no way into the rest of the portal. */

import { useNavigate } from "@tanstack/react-router";
import { Link2Off } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { parseSearch, readSearch } from "../address";
import { codeOf, messageOf, Reading, useAnswer } from "../api/client";
import { type Shared, sharedQuery } from "../api/shares";
import { revisionLabel } from "../names";
import { SharedGraph } from "../share/SharedGraph";
import { SharedReview } from "../share/SharedReview";
import { Notice, Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { Sentence } from "../ui/Sentence";
import { Ago } from "../ui/When";
import { PaneToggles } from "../workbench/Actions";

export function SharedPage() {
  return (
    <Reading>
      <Opening />
    </Reading>
  );
}

function Opening() {
  const { data, failed } = useAnswer(sharedQuery, {});
  const shared = data?.shared;
  const navigate = useNavigate();
  // An address that says where to look, as after a reload, wins over the view that was shared.
  const [isPlaced, setPlaced] = useState(location.search !== "");
  useEffect(() => {
    if (!shared || isPlaced) return;
    const subject = shared.base ? { model: shared.model, call: shared.call } : {};
    const search = readSearch({ ...parseSearch(shared.view), ...subject });
    void navigate({ to: ".", search, replace: true }).then(() => setPlaced(true));
  }, [shared, isPlaced, navigate]);

  if (shared && isPlaced) {
    return (
      <Frame shared={shared}>
        {shared.base ? (
          <SharedReview {...shared} base={shared.base} />
        ) : (
          <SharedGraph {...shared} />
        )}
      </Frame>
    );
  }
  return (
    <Screen title="Shared link">
      {codeOf(failed?.error) === "UNAUTHENTICATED" ? (
        <Notice icon={Link2Off} title="This link does not open" role="alert">
          <p>
            <Sentence>{`${messageOf(failed?.error)}. Ask its sender for a new one.`}</Sentence>
          </p>
        </Notice>
      ) : (
        <Pending activity="Opening the link" failed={failed} />
      )}
    </Screen>
  );
}

function Frame({ shared, children }: { shared: Shared; children: ReactNode }) {
  const { title, base, head, author, expiresAt } = shared;
  const label = (exact: string) => revisionLabel(exact.replace(/@.*/, ""));
  return (
    <Screen
      title={title}
      heading={
        <>
          <h1 title={title}>{title}</h1>
          <code className="revision">{base ? `${label(base)} → ${label(head)}` : label(head)}</code>
        </>
      }
      actions={<PaneToggles hasSidebar={Boolean(base)} />}
      footer={
        <>
          <span>{base ? "Source comparison" : "Drawn from source"} · Not executed</span>
          <span className="clipped">
            Shared by <bdi>{author}</bdi> · Expires <Ago date={expiresAt} />
          </span>
        </>
      }
    >
      {children}
    </Screen>
  );
}
