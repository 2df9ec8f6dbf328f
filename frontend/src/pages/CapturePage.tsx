import { getRouteApi, Link, useNavigate } from "@tanstack/react-router";
import { Columns2, FileCode, SearchX } from "lucide-react";
import { useMemo } from "react";
import { codeOf, Reading } from "../api/client";
import { CaptureTools } from "../captures/CaptureTools";
import { Heaviest } from "../captures/Heaviest";
import { Keeping } from "../captures/Keeping";
import { Stamp } from "../captures/Stamp";
import { useCapture } from "../captures/useCapture";
import { describeRecording, nameOf } from "../captures/wording";
import { overlayOf } from "../diagram/measures";
import { filesOf } from "../diagram/selection";
import { captureLink, capturesLink, modelLink } from "../links";
import { ReviewChanges } from "../model/ReviewChanges";
import { reviewSubject } from "../model/useModel";
import { splitTarget } from "../names";
import { CopyLink } from "../ui/CopyLink";
import { Notice, Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { useView } from "../useView";
import { Actions } from "../workbench/Actions";
import { useFocus } from "../workbench/useFocus";
import { Workbench } from "../workbench/Workbench";
import "../captures/captures.css";

const route = getRouteApi("/p/$project/capture/$id");

export function CapturePage() {
  const { project, id } = route.useParams();
  return (
    <Reading key={JSON.stringify([project, id])}>
      <Opening project={project} id={id} />
    </Reading>
  );
}

function Opening({ project, id }: { project: string; id: string }) {
  const { opened, failed } = useCapture(project, id);
  if (opened) return <Capture project={project} {...opened} />;
  const back = (
    <Link {...capturesLink(project)} className="button">
      All captures
    </Link>
  );
  return (
    <Screen title="Capture" project={project} heading={<h1>Capture</h1>}>
      {codeOf(failed?.error) === "NOT_FOUND" ? (
        <Notice icon={SearchX} title="No such capture" role="alert">
          <p>It may have been deleted.</p>
          {back}
        </Notice>
      ) : (
        <Pending activity="Opening the capture" failed={failed}>
          {back}
        </Pending>
      )}
    </Screen>
  );
}

type Opened = NonNullable<ReturnType<typeof useCapture>["opened"]>;

function Capture({ project, capture, atlas, culprit }: Opened & { project: string }) {
  const { id, commit } = capture;
  const navigate = useNavigate();
  const { search, update } = useView();
  const paths = useMemo(() => filesOf(atlas), [atlas]);
  // A model that is all a library's has no code to show.
  const code = paths.length > 0 || search.file ? search.code : "hidden";
  const focus = useFocus({ ...search, tile: search.tile ?? culprit?.id, code }, update);
  const overlay = overlayOf(atlas, search.overlay);
  const name = nameOf(capture);
  const [target, model] = [capture.target, capture.model].map((each) =>
    atlas.isOutside(splitTarget(each).file) ? undefined : each,
  );
  const recorded = describeRecording(capture);
  const exit = capturesLink(project);
  return (
    <Screen
      title={name}
      project={project}
      heading={
        <>
          <h1 title={capture.target}>{name}</h1>
          <span className="tag">Capture</span>
          <Stamp capture={capture} />
        </>
      }
      actions={
        <>
          {target && (
            <Link
              {...modelLink(project, { model: target, rev: commit ?? "HEAD" })}
              className="quiet-button shrinking"
              title={
                commit
                  ? "This model, drawn from the commit that ran"
                  : "This model at HEAD, which may not be the code that ran: an upload has no commit"
              }
            >
              <FileCode size={14} aria-hidden />
              <span>{commit ? "Source graph" : "Source at HEAD"}</span>
            </Link>
          )}
          <Link
            {...capturesLink(project, { capture: id })}
            className="quiet-button shrinking"
            title="Compare with another capture"
          >
            <Columns2 size={14} aria-hidden />
            <span>Compare</span>
          </Link>
          {paths.length > 0 && (
            <ReviewChanges
              project={project}
              rev={commit ?? "HEAD"}
              subject={{
                ...(model && reviewSubject(target ?? model, undefined, model)),
                capture: id,
                // The review opens on the graph as the reader has left it.
                open: search.open,
                unfold: search.unfold,
                move: search.move,
              }}
              origin={{ stored: id }}
            />
          )}
          <CopyLink link={captureLink(project, id, search)} revisions={[]} />
          <Keeping
            project={project}
            capture={capture}
            onDeleted={() => navigate({ ...exit, replace: true })}
          />
          <Actions
            subject="capture"
            exit={exit}
            hasSidebar={Boolean(overlay)}
            hasCode={paths.length > 0 || Boolean(search.file)}
          />
        </>
      }
      footer={<span className="clipped">{recorded}</span>}
    >
      <CaptureTools capture={capture} atlas={atlas} culprit={culprit} focus={focus} />
      <Workbench
        atlas={atlas}
        mode="after"
        focus={focus}
        revisions={{ project, base: id, head: id, areCaptures: true, recorded }}
        files={{ label: "Files that ran", paths }}
        navigator={
          overlay && (
            <Heaviest
              key={overlay}
              atlas={atlas}
              measure={overlay}
              selected={atlas.find(focus.selection.tile)}
              onSelect={(tile) => focus.select({ tile: tile.id })}
            />
          )
        }
        navigatorName="Heaviest"
        navigatorWidth={270}
      />
    </Screen>
  );
}
