import { type Failed, useAnswer } from "../api/client";
import { IS_GUEST } from "../api/guest";
import {
  captureOverlayQuery,
  type Match,
  matchingCapturesQuery,
  type Overlaid,
} from "../api/placements";
import type { Review } from "../api/queries";
import { useView } from "../useView";
import { defaultCapture } from "./matches";
import { reviewedRevisions } from "./useReview";

/** As `capture` in the address, it asks for the source comparison. */
export const NO_CAPTURE = "none";

/** What a model's changes are drawn on: a capture, or else the source. */
export interface Basis {
  /** Until this is false, it is not known which of the two, or the capture is on its way. */
  isPending: boolean;
  id?: string;
  overlaid?: Overlaid;
  failed?: Failed;
  matches: Match[];
}

/** The capture that the address pins, or else the model's default one of either side. */
export function useChosenCapture(project: string, review?: Review, target?: string) {
  const pinned = useView().search.capture;
  const revisions = review ? reviewedRevisions(project, review) : { project, base: "", head: "" };
  const isIdle = IS_GUEST || !review || !target;
  const found = useAnswer(matchingCapturesQuery, { ...revisions, model: target ?? "" }, isIdle);
  const matches = found.data?.matchingCaptures ?? [];
  const wanted = pinned ?? defaultCapture(matches);
  return {
    id: isIdle || wanted === NO_CAPTURE ? undefined : wanted,
    matches,
    isLooking: !isIdle && !pinned && !found.data && !found.failed,
  };
}

/** `call` is the typed one, once the server has accepted it. */
export function useBasis(project: string, review: Review, model: string, call?: string): Basis {
  const { id, matches, isLooking } = useChosenCapture(project, review, model);
  const asked = { ...reviewedRevisions(project, review), model, call, id: id ?? "" };
  const { data, failed } = useAnswer(captureOverlayQuery, asked, !id);
  return { isPending: id ? !data : isLooking, id, overlaid: data, failed, matches };
}
