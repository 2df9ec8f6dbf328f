import { useMemo } from "react";
import { captureQuery } from "../api/captures";
import { useAnswer } from "../api/client";
import { Atlas } from "../diagram/atlas";
import { withStableIds } from "../diagram/identities";

export function useCapture(project: string, id: string) {
  const { data, failed } = useAnswer(captureQuery, { project, id });
  const graph = data?.capture.graph;
  const drawn = useMemo(() => {
    if (!graph) return undefined;
    const { diagram, sources, weights, run } = graph;
    const atlas = new Atlas(withStableIds(diagram), [], { sources, tied: weights?.tied });
    /** The card whose error ended the call. */
    const culprit = atlas.diagram.tiles.find(({ after }) => after?.id === run.failedNode);
    return { atlas, culprit };
  }, [graph]);
  return { opened: data && drawn && { capture: data.capture, ...drawn }, failed };
}
