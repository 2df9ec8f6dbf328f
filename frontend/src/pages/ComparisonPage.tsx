import { getRouteApi, Link } from "@tanstack/react-router";
import { ArrowLeftRight, ArrowRight } from "lucide-react";
import { useMemo } from "react";
import type { ListedCapture } from "../api/captures";
import { Reading, useAnswer } from "../api/client";
import { type Compared, compareCapturesQuery } from "../api/placements";
import { describeRecording, describeStamp, nameOf, stampOf } from "../captures/wording";
import { filesOf } from "../diagram/selection";
import { captureLink, capturesLink, compareCapturesLink } from "../links";
import { Counts, KeyHints, MODES, Modes, Steps } from "../review/Steps";
import { comparisonAtlas, markFaults } from "../runs/atlas";
import { Conditions } from "../runs/Conditions";
import { Differences, describeDifference } from "../runs/Differences";
import { Totals } from "../runs/Totals";
import { CopyLink } from "../ui/CopyLink";
import { Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { useView } from "../useView";
import { Actions } from "../workbench/Actions";
import { useFocus } from "../workbench/useFocus";
import { Workbench } from "../workbench/Workbench";
import "../review/review.css";
import "../runs/runs.css";

const route = getRouteApi("/p/$project/compare-captures/$before/$after");

const TITLE = "Capture comparison";

export function ComparisonPage() {
  const asked = route.useParams();
  return (
    <Reading key={JSON.stringify(asked)}>
      <Opening {...asked} />
    </Reading>
  );
}

function Opening(asked: { project: string; before: string; after: string }) {
  const { project } = asked;
  const { data, failed } = useAnswer(compareCapturesQuery, asked);
  if (data) return <Comparison project={project} compared={data} />;
  return (
    <Screen title={TITLE} project={project} heading={<h1>{TITLE}</h1>}>
      <Pending activity="Comparing the captures" failed={failed}>
        <Link {...capturesLink(project)} className="button">
          All captures
        </Link>
      </Pending>
    </Screen>
  );
}

function Comparison({ project, compared }: { project: string; compared: Compared }) {
  const { before, after } = compared;
  const comparison = compared.compareCaptures.document;
  const differences = useMemo(() => comparison.differences.map(markFaults), [comparison]);
  const { search, update } = useView();
  const atlas = useMemo(() => comparisonAtlas(compared, differences), [compared, differences]);
  const paths = useMemo(() => filesOf(atlas), [atlas]);
  const hasCode = paths.length > 0 || Boolean(search.file);
  const code = hasCode ? search.code : "hidden";
  const focus = useFocus({ ...search, code }, update, differences.length);
  const current = differences[focus.selection.change ?? -1];
  const mode = search.mode ?? "diff";
  const name = [...new Set([before, after].map(nameOf))].join(" → ");
  return (
    <Screen
      title={`${name} · ${TITLE}`}
      project={project}
      heading={
        <>
          <h1 className="review-title">
            <span title={name}>{name}</span>
            <span>{TITLE}</span>
          </h1>
          <span className="range">
            <Side project={project} capture={before} name="First" />
            <ArrowRight size={13} aria-label="to" role="img" />
            <Side project={project} capture={after} name="Second" />
          </span>
        </>
      }
      actions={
        <>
          <Link
            {...compareCapturesLink(project, after.id, before.id)}
            className="quiet-button shrinking"
            title="Swap the two captures"
          >
            <ArrowLeftRight size={14} aria-hidden />
            <span>Swap</span>
          </Link>
          <CopyLink
            link={compareCapturesLink(project, before.id, after.id, search)}
            revisions={[]}
          />
          <Actions subject="comparison" exit={capturesLink(project)} hasSidebar hasCode={hasCode} />
        </>
      }
      footer={
        <>
          <span>Two recorded calls</span>
          <KeyHints hasModes />
        </>
      }
    >
      <Conditions comparison={comparison} />
      <section className="bar toolbar" aria-label="Comparison tools">
        <Modes
          modes={MODES}
          mode={mode}
          onMode={(next) => update({ mode: next === "diff" ? undefined : next })}
        />
        <Steps
          changes={atlas.changes}
          focus={focus}
          text={
            current
              ? describeDifference(current)
              : "The same calls, with the same shapes and dtypes."
          }
        />
        <div className="toolbar-end">
          <Counts changes={atlas.changes} />
        </div>
      </section>
      <Workbench
        atlas={atlas}
        mode={mode}
        focus={focus}
        revisions={{
          project,
          base: before.id,
          head: after.id,
          areCaptures: true,
          recorded: [...new Set([before, after].map(describeRecording))].join(" → "),
        }}
        files={{ label: "Files that ran", paths }}
        navigator={
          <>
            <Totals comparison={comparison} />
            {differences.length > 0 && (
              <Differences
                differences={differences}
                current={focus.selection.change}
                onChoose={(change) => focus.select({ change })}
              />
            )}
          </>
        }
        navigatorName="Differences"
      />
    </Screen>
  );
}

function Side(props: { project: string; capture: ListedCapture; name: string }) {
  const { project, capture, name } = props;
  const when = new Date(capture.createdAt).toLocaleString();
  const stored = `Stored ${when} by ${capture.author} (${describeStamp(capture)})`;
  return (
    <Link
      {...captureLink(project, capture.id)}
      className="revision"
      title={[capture.target, describeRecording(capture), stored].join("\n")}
    >
      {name} · {stampOf(capture)}
    </Link>
  );
}
