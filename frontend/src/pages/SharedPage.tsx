/** What a share link opens: one review or graph, and no way into the rest of the portal. */

import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useEffect, useState } from "react";
import { parseSearch, readSearch } from "../address";
import { Reading, useAnswer } from "../api/client";
import { type Shared, sharedQuery } from "../api/shares";
import { sharedRevisions } from "../share/revisions";
import { SharedGraph } from "../share/SharedGraph";
import { SharedReview } from "../share/SharedReview";
import { Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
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
      <Pending activity="Opening the link" failed={failed} />
    </Screen>
  );
}

function Frame({ shared, children }: { shared: Shared; children: ReactNode }) {
  const { title, base, author, expiresAt } = shared;
  return (
    <Screen
      title={title}
      heading={
        <>
          <h1 title={title}>{title}</h1>
          <code className="revision">{sharedRevisions(shared)}</code>
        </>
      }
      actions={<PaneToggles hasSidebar={Boolean(base)} />}
      footer={
        <>
          <span>{base ? "Source comparison" : "Drawn from source"} · Not executed</span>
          <span className="clipped">
            A snapshot, shared by <bdi>{author}</bdi> · Expires <Ago date={expiresAt} />
          </span>
        </>
      }
    >
      {children}
    </Screen>
  );
}
