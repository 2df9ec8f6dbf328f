import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { useAnswer } from "../api/client";
import { type LiveDrawing, liveDrawingQuery } from "../api/live";
import { withStableIds } from "../diagram/identities";
import { useEvery } from "../watching";

const RETRY_SECONDS = 5;

/** The drawing made at `drawnAt`. The one before it stays until that has come. */
export function useDrawn(project: string, id: string, drawnAt: string | undefined) {
  const { data, failed, reread } = useAnswer(liveDrawingQuery, { project, id });
  const [held, setHeld] = useState(data?.liveGraph);
  if (data && data.liveGraph.drawnAt !== held?.drawnAt) setHeld(data.liveGraph);
  const isOld = Boolean(held && drawnAt && held.drawnAt !== drawnAt);
  const catchUp = useEffectEvent(() => isOld && reread());
  useEffect(() => void catchUp(), [isOld, drawnAt]);
  useEvery(RETRY_SECONDS, () => isOld && failed && reread());
  return { drawing: held?.drawing, failed };
}

/** The same object for as long as its content is: most commits leave a diagram as it was. */
export function useDiagram({ graph, tileIds }: LiveDrawing) {
  const fresh = useMemo(() => {
    const diagram = withStableIds(graph.diagram, tileIds);
    return { diagram, text: JSON.stringify(diagram) };
  }, [graph, tileIds]);
  const [kept, setKept] = useState(fresh);
  if (kept.text !== fresh.text) setKept(fresh);
  return kept.diagram;
}
