import { useRef } from "react";
import type { Shared } from "../api/shares";
import { ReviewBody } from "../review/ReviewBody";
import { useReview } from "../review/useReview";
import type { Bookmark } from "../review/useSameChange";
import { useView } from "../useView";

export function SharedReview({ project, base, head, model, call }: Shared & { base: string }) {
  const { search, open } = useView();
  const bookmark: Bookmark = useRef(null);
  return (
    <ReviewBody
      project={project}
      state={useReview({ project, base, head }, search.model)}
      bookmark={bookmark}
      onChoose={(next) => open({ model: next, call: (next === model && call) || undefined })}
    />
  );
}
