import type { ReactNode } from "react";
import { useAnswer } from "../api/client";
import { modelDiffQuery } from "../api/queries";
import { useCommands } from "../commands/registry";
import { Pending } from "../ui/Notice";
import { useView } from "../useView";
import { ModelChooser } from "./ModelChooser";
import { ModelComparison } from "./ModelComparison";
import { NoModelChanges } from "./NoModelChanges";
import { reviewedRevisions, type useReview } from "./useReview";
import type { Bookmark } from "./useSameChange";
import "./review.css";

interface Props {
  project: string;
  state: ReturnType<typeof useReview>;
  /** In the toolbar, if what is on show is no longer the latest. */
  notice?: ReactNode;
  bookmark: Bookmark;
  onChoose: (target: string) => void;
  /** A way out, if the review fails. */
  children?: ReactNode;
}

/** All of a review under the page's header. */
export function ReviewBody({ project, state, notice, bookmark, onChoose, children }: Props) {
  const { search, update } = useView();
  const { review, target, failed, othersFailed } = state;
  const { call } = search;
  const reviewed = review ? reviewedRevisions(project, review) : { project, base: "", head: "" };
  // The comparison below asks the same, and the two share one request.
  const asked = { ...reviewed, model: target ?? "", call };
  const typed = useAnswer(modelDiffQuery, asked, !review || !target || !call).data;
  useCommands(
    "Files",
    (review?.files ?? []).map(({ path }) => ({
      title: path,
      run: () => update({ file: path, code: undefined }),
    })),
  );
  if (!review) {
    return (
      <Pending activity="Comparing revisions" failed={failed}>
        {children}
      </Pending>
    );
  }
  return (
    <>
      {review.models.some((model) => model.target !== target) && (
        <ModelChooser
          models={review.models}
          selected={target}
          typed={
            call ? { weightsSummary: typed?.modelDiff.model.weightsSummary ?? null } : undefined
          }
          failed={othersFailed}
          onChoose={onChoose}
        />
      )}
      {target ? (
        <ModelComparison
          key={target}
          bookmark={bookmark}
          project={project}
          review={review}
          target={target}
          notice={notice}
        />
      ) : (
        <NoModelChanges project={project} review={review} notice={notice} />
      )}
    </>
  );
}
