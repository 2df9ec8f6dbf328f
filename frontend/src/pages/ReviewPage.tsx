import { getRouteApi, Link, useLocation } from "@tanstack/react-router";
import { ArrowRight } from "lucide-react";
import { useRef } from "react";
import { NO_TILES } from "../address";
import { Reading, Refresh, useRefresh } from "../api/client";
import { originLink, projectLink, pullLink, reviewLink } from "../links";
import { EMPTY, parseRange, revisionLabel } from "../names";
import { hasNews, PullMark, PullNotice } from "../pulls/PullChrome";
import { usePinnedPull } from "../pulls/usePinnedPull";
import { ModelLink } from "../review/ModelLink";
import { ReviewBody } from "../review/ReviewBody";
import { KeyHints } from "../review/Steps";
import { NO_CAPTURE, useChosenCapture } from "../review/useBasis";
import { reviewedRevisions, useReview } from "../review/useReview";
import type { Bookmark } from "../review/useSameChange";
import { ShareButton } from "../share/ShareButton";
import { CopyLink } from "../ui/CopyLink";
import { Screen } from "../ui/Screen";
import { useView } from "../useView";
import { Actions } from "../workbench/Actions";
import { StaleNotice } from "../workbench/StaleNotice";
import { useStale } from "../workbench/useStale";
import { MissingPage } from "./ErrorPages";

const route = getRouteApi("/p/$project/review/$");

export function ReviewPage() {
  const { project, _splat: range = "" } = route.useParams();
  const { pull } = useView().search;
  const bookmark: Bookmark = useRef(null);
  const revisions = parseRange(range);
  if (!revisions) return <MissingPage reason="A review's address ends in BASE...HEAD." />;
  return (
    <Reading key={JSON.stringify([project, range, pull])}>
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
  const { id: capture } = useChosenCapture(project, review, target);
  const isStale = useStale({ project, base, head }, review?.baseDigest, review?.headDigest);
  const pinned = usePinnedPull({ project, base, head });
  const { number, pull } = pinned;
  const readAgain = useRefresh();
  // A commit's title describes the range only if the range is that one commit.
  const isOneCommit = (review?.headCommit?.parents[0] ?? EMPTY) === review?.base;
  const commitTitle = isOneCommit ? review.headCommit?.title : undefined;
  const title = number ? (pull?.title ?? `Pull request #${number}`) : origin?.title || commitTitle;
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
          {pull && <PullMark pull={pull} />}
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
              link={reviewLink(project, review.base, review.head, {
                ...search,
                model: target,
                capture: capture ?? search.capture,
              })}
              revisions={[review.base, review.head]}
            />
          )}
          {review && (
            <ShareButton
              project={project}
              subject={{ ...reviewedRevisions(project, review), model: target, call: search.call }}
              title={pull ? `#${pull.number} ${pull.title}` : (title ?? `Changes in ${project}`)}
              view={{ ...search, ...(capture && NO_TILES), pull: undefined, capture: undefined }}
            />
          )}
          <Refresh value={number ? () => void pinned.refresh.run() : readAgain}>
            <Actions
              subject="graph diff"
              exit={origin ? originLink(project, origin) : projectLink(project)}
              hasSidebar={Boolean(review && target)}
            />
          </Refresh>
        </>
      }
      footer={
        <>
          <span>{capture ? "Graph diff" : "Source comparison · Not executed"}</span>
          {review && target && <KeyHints hasModes={!capture} />}
        </>
      }
    >
      <ReviewBody
        project={project}
        state={state}
        notice={hasNews(pinned) ? <PullNotice pinned={pinned} /> : isStale && <StaleNotice />}
        bookmark={bookmark}
        onChoose={(model) =>
          open({
            model,
            call: undefined,
            capture: search.capture === NO_CAPTURE ? NO_CAPTURE : undefined,
          })
        }
      >
        {number ? (
          <Link {...pullLink(project, number)} className="button">
            Open the latest commits
          </Link>
        ) : (
          <Link {...projectLink(project)} className="button">
            Choose revisions
          </Link>
        )}
      </ReviewBody>
    </Screen>
  );
}

function describe(revision: string, commit: { title: string } | null | undefined): string {
  return [revisionLabel(revision), commit?.title].filter(Boolean).join("\n");
}
