import { useEffect, useEffectEvent, useMemo, useState } from "react";
import type { ViewSearch } from "../address";
import type { LiveGraph } from "../api/live";
import type { Diagram } from "../api/records";
import { Atlas } from "../diagram/atlas";
import { useView } from "../useView";
import { arrangementOf, isSameArrangement } from "./arrangement";

export type TeamView = ReturnType<typeof useTeamView>;

const NOT_OWN = { open: undefined, unfold: undefined, move: undefined, arranged: undefined };

/**
 * The page shows the team's arrangement, and follows it, until the reader departs from it. From
 * then on the address holds theirs, with the version that they departed from.
 */
export function useTeamView(diagram: Diagram, tied: string[][], team: LiveGraph["arrangement"]) {
  const { search, revise } = useView();
  const shared = { open: team.open, unfold: team.unfold, move: team.move };
  const withTeam = (view: ViewSearch) => ({ ...view, ...shared });
  const effective = (view: ViewSearch) => (view.arranged === undefined ? withTeam(view) : view);
  const isOwn = search.arranged !== undefined;

  // The graph reads an arrangement only as it starts, and a new atlas starts it again.
  const [start, setStart] = useState({ count: 0, version: team.version, isLeaving: false });
  const hasNews = start.version !== team.version;
  if (hasNews || (start.isLeaving && !isOwn)) {
    const count = start.count + Number(!isOwn);
    setStart({ count, version: team.version, isLeaving: start.isLeaving && isOwn });
  }
  const atlas = useMemo(() => new Atlas(diagram, [], { tied }), [diagram, start.count]);

  const update = (patch: ViewSearch) =>
    revise((current) => {
      const next = { ...effective(current), ...patch };
      if (isSameArrangement(atlas, next, withTeam(next))) return { ...next, ...NOT_OWN };
      return { ...next, arranged: next.arranged ?? String(team.version) };
    });
  // Once it is saved, the reader's own is the team's.
  const settle = useEffectEvent(() => {
    if (isOwn && isSameArrangement(atlas, search, withTeam(search))) update({});
  });
  useEffect(() => settle(), [team.version, search.arranged]);

  const view = effective(search);
  return {
    atlas,
    view,
    update,
    /** What saving would store. */
    own: arrangementOf(atlas, view),
    differs: !isSameArrangement(atlas, view, shared),
    version: isOwn ? Number(search.arranged) : team.version,
    /** What the reader does from here on departs from the version that they have just saved. */
    noteSaved: (version: number) =>
      revise((current) => ({ ...current, arranged: current.arranged && String(version) })),
    /** Back to the team's. The selection goes too, as it would keep its frames open. */
    discard() {
      setStart({ ...start, isLeaving: true });
      revise((current) => ({ ...current, ...NOT_OWN, tile: undefined }));
    },
  };
}
