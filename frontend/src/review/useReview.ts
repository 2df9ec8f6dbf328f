import { type Failed, useAnswer } from "../api/client";
import { type Review, type ReviewedModel, reviewQuery } from "../api/queries";
import type { Revisions } from "../code/CodePane";
import { exactly } from "../names";

/** The files that were reviewed, so that neither a later edit nor a moved branch mixes in. */
export function reviewedRevisions(project: string, review: Review): Revisions {
  return {
    project,
    base: exactly(review.base, review.baseDigest),
    head: exactly(review.head, review.headDigest),
  };
}

/** The model to open: the gravest news first, else one with changes to step through. */
function firstToRead(models: ReviewedModel[]): ReviewedModel | undefined {
  const changed = models.filter(({ status }) => status === "CHANGED");
  return (
    models.find(({ weightsSummary }) => weightsSummary?.outcome === "BROKEN") ??
    changed.find(({ weightsSummary }) => weightsSummary?.outcome === "FAILS") ??
    changed[0] ??
    models.find(({ status }) => status !== "UNCHANGED" && status !== "AFFECTED")
  );
}

/**
 * A review in two steps. An edit to a shared layer reaches dozens of models, which can take a
 * minute to compare, so the edited classes are shown while the others' verdicts are on their way.
 */
export function useReview(
  revisions: Revisions,
  chosen: string | undefined,
): { review?: Review; target?: string; failed?: Failed; othersFailed?: Failed } {
  const edited = useAnswer(reviewQuery, { ...revisions, preview: true });
  const early = edited.data?.review;
  const reviewed = early ? reviewedRevisions(revisions.project, early) : revisions;
  const whole = useAnswer(reviewQuery, { ...reviewed, preview: false }, !early?.provisional);
  if (!early) return { failed: edited.failed };

  const review = whole.data?.review ?? early;
  const target = chosen ?? (firstToRead(early.models) ?? firstToRead(review.models))?.target;
  const known = { review, othersFailed: whole.failed };
  if (target) return { ...known, target };
  // "No model changes" must wait for the others, and is not said while any is left uncompared.
  if (early.provisional && !whole.data && !whole.failed) return {};
  return { ...known, target: review.models.find(({ status }) => status === "AFFECTED")?.target };
}
