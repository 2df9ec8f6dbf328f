import { getRouteApi, Link, useLocation } from "@tanstack/react-router";
import { ArrowRight } from "lucide-react";
import { useRef } from "react";
import { Reading } from "../api/client";
import { originLink, projectLink, reviewLink } from "../links";
import { parseRange, revisionLabel } from "../names";
import { ModelLink } from "../review/ModelLink";
import { ReviewBody } from "../review/ReviewBody";
import { reviewedRevisions, useReview } from "../review/useReview";
import type { Bookmark } from "../review/useSameChange";
import { ShareButton } from "../share/ShareButton";
import { CopyLink } from "../ui/CopyLink";
import { Screen } from "../ui/Screen";
import { useView } from "../useView";
import { Actions } from "../workbench/Actions";
import { useStale } from "../workbench/useStale";
import { MissingPage } from "./ErrorPages";

const route = getRouteApi("/p/$project/review/$");

export function ReviewPage() {
  const { project, _splat: range = "" } = route.useParams();
  const bookmark: Bookmark = useRef(null);
  const revisions = parseRange(range);
  if (!revisions) return <MissingPage reason="A review's address ends in BASE...HEAD." />;
  return (
    <Reading key={JSON.stringify([project, range])}>
      <Review project={project} bookmark={bookmark} {...revisions} />
    </Reading>
  );
}

interface Props {
  project: string;
  base: string;
  head: string;
  bookmark: Bookmark;
}

function Review({ project, base, head, bookmark }: Props) {
  const { search, open } = useView();
  const origin = useLocation({ select: ({ state }) => state.origin });
  const state = useReview({ project, base, head }, search.model);
  const { review, target } = state;
  const isStale = useStale({ project, base, head }, review?.baseDigest, review?.headDigest);
  // A commit's title describes the range only if the range is that one commit.
  const isOneCommit = (review?.headCommit?.parents[0] ?? "EMPTY") === review?.base;
  const title = isOneCommit ? review.headCommit?.title : undefined;
  const name = title ?? `${revisionLabel(base)} → ${revisionLabel(head)}`;

  return (
    <Screen
      title={name}
      project={project}
      heading={
        <>
          <h1 className="review-title">
            {title && <span title={title}>{title}</span>}
            <span>Graph diff</span>
          </h1>
          <span className="range">
            <code className="revision" title={describe(base, review?.baseCommit)}>
              {revisionLabel(base)}
            </code>
            <ArrowRight size={13} aria-label="to" role="img" />
            <code className="revision" title={describe(head, review?.headCommit)}>
              {revisionLabel(head)}
            </code>
          </span>
        </>
      }
      actions={
        <>
          {review && target && <ModelLink project={project} review={review} target={target} />}
          {review && (
            <CopyLink
              link={reviewLink(project, review.base, review.head, { ...search, model: target })}
              revisions={[review.base, review.head]}
            />
          )}
          {review && (
            <ShareButton
              project={project}
              subject={{ ...reviewedRevisions(project, review), model: target, call: search.call }}
              title={title ?? `Changes in ${project}`}
              view={search}
            />
          )}
          <Actions
            subject="graph diff"
            exit={origin ? originLink(project, origin) : projectLink(project)}
            hasSidebar={Boolean(review && target)}
          />
        </>
      }
      footer={
        <>
          <span>Source comparison · Not executed</span>
          {review && target && (
            <span className="hints">
              <kbd>J</kbd> <kbd>K</kbd> next and previous change <kbd>B</kbd> <kbd>D</kbd>{" "}
              <kbd>A</kbd> Before, Diff, After <kbd>?</kbd> all shortcuts
            </span>
          )}
        </>
      }
    >
      <ReviewBody
        project={project}
        state={state}
        isStale={isStale}
        bookmark={bookmark}
        onChoose={(model) => open({ model, call: undefined })}
      >
        <Link {...projectLink(project)} className="button">
          Choose revisions
        </Link>
      </ReviewBody>
    </Screen>
  );
}

function describe(revision: string, commit: { title: string } | null | undefined): string {
  return [revisionLabel(revision), commit?.title].filter(Boolean).join("\n");
}
