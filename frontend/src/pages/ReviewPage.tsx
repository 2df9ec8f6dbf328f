import { getRouteApi, Link, useLocation } from "@tanstack/react-router";
import { ArrowRight } from "lucide-react";
import { useRef } from "react";
import { Reading } from "../api/client";
import { useCommands } from "../commands/registry";
import { modelLink, projectLink, reviewLink } from "../links";
import { parseRange, revisionLabel } from "../names";
import { ModelChooser } from "../review/ModelChooser";
import { ModelComparison } from "../review/ModelComparison";
import { ModelLink } from "../review/ModelLink";
import { NoModelChanges } from "../review/NoModelChanges";
import { useReview } from "../review/useReview";
import type { Bookmark } from "../review/useSameChange";
import { CopyLink } from "../ui/CopyLink";
import { Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { useView } from "../useView";
import { Actions } from "../workbench/Actions";
import { useStale } from "../workbench/useStale";
import { MissingPage } from "./ErrorPages";
import "../review/review.css";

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
  const { search, open, update } = useView();
  const origin = useLocation({ select: ({ state }) => state.origin });
  const { review, target, failed, othersFailed } = useReview({ project, base, head }, search.model);
  const isStale = useStale({ project, base, head }, review?.baseDigest, review?.headDigest);
  // A commit's title describes the range only if the range is that one commit.
  const isOneCommit = (review?.headCommit?.parents[0] ?? "EMPTY") === review?.base;
  const title = isOneCommit ? review.headCommit?.title : undefined;
  const choose = (model: string) => open({ model, call: undefined });
  useCommands(
    "Files",
    (review?.files ?? []).map(({ path }) => ({
      title: path,
      run: () => update({ file: path, code: undefined }),
    })),
  );

  return (
    <Screen
      title={title ?? `${revisionLabel(base)} → ${revisionLabel(head)}`}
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
          <Actions
            subject="graph diff"
            exit={origin ? modelLink(project, origin) : projectLink(project)}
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
      {!review && (
        <Pending activity="Comparing revisions" failed={failed}>
          <Link {...projectLink(project)} className="button">
            Choose revisions
          </Link>
        </Pending>
      )}
      {review?.models.some((model) => model.target !== target) && (
        <ModelChooser
          models={review.models}
          selected={target}
          hasTypedCall={Boolean(search.call)}
          failed={othersFailed}
          onChoose={choose}
        />
      )}
      {review &&
        (target ? (
          <ModelComparison
            key={target}
            bookmark={bookmark}
            project={project}
            review={review}
            target={target}
            isStale={isStale}
          />
        ) : (
          <NoModelChanges project={project} review={review} isStale={isStale} />
        ))}
    </Screen>
  );
}

function describe(revision: string, commit: { title: string } | null | undefined): string {
  return [revisionLabel(revision), commit?.title].filter(Boolean).join("\n");
}
