import { getRouteApi, Link } from "@tanstack/react-router";
import { Box } from "lucide-react";
import { useMemo } from "react";
import { Reading } from "../api/client";
import { CaptureIcon } from "../captures/CaptureSummary";
import { nodeOf } from "../diagram/sides";
import { capturesLink, modelLink, projectLink } from "../links";
import { Follow } from "../live/Follow";
import { ModelTools } from "../model/ModelTools";
import { ReviewChanges } from "../model/ReviewChanges";
import { asWritten, reviewSubject, useModel } from "../model/useModel";
import { splitTarget } from "../names";
import { RevisionChooser } from "../project/RevisionChooser";
import { RecordButton } from "../recording/RecordButton";
import { ShareButton } from "../share/ShareButton";
import { CopyLink } from "../ui/CopyLink";
import { Notice, Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { useView } from "../useView";
import { Actions } from "../workbench/Actions";
import { useFocus } from "../workbench/useFocus";
import { useStale } from "../workbench/useStale";
import { Workbench } from "../workbench/Workbench";
import { MissingPage } from "./ErrorPages";

const route = getRouteApi("/p/$project/graph");

export function ModelPage() {
  const { project } = route.useParams();
  const { model, rev = "HEAD" } = useView().search;
  if (!model) return <MissingPage reason="The address names no model." />;
  return (
    <Reading key={JSON.stringify([project, model, rev])}>
      <Model project={project} model={model} rev={rev} />
    </Reading>
  );
}

interface Props {
  project: string;
  model: string;
  rev: string;
}

function Model({ project, model, rev }: Props) {
  const { search, update } = useView();
  const state = useModel({ project, model, rev }, search.call, search.inputs);
  const { first, graph, atlas, exact } = state;
  const diagram = graph?.diagram;
  const misfit = atlas?.mismatch?.tile.id;
  const focus = useFocus({ ...search, tile: search.tile ?? misfit }, update);
  const paths = useMemo(
    () => [...new Set(diagram?.tiles.map((tile) => nodeOf(tile, "after").span.file))],
    [diagram],
  );
  const digest = first?.digest;
  const isStale = useStale({ project, base: rev, head: rev }, digest, digest);
  // A typed call may build another class than the address names.
  const name = search.call && atlas ? nodeOf(atlas.root, "after").title : splitTarget(model).name;
  const exit = projectLink(project, { rev: search.rev });

  return (
    <Screen
      title={name}
      project={project}
      heading={
        <>
          <h1 title={model}>{name}</h1>
          <RevisionChooser project={project} revision={rev} />
        </>
      }
      actions={
        <>
          {first && (
            <>
              <Follow project={project} model={exact.model} rev={rev} />
              <Link
                {...capturesLink(project, { model: asWritten(first) ?? model })}
                className="quiet-button shrinking"
                title="Captures of this model"
              >
                <CaptureIcon size={14} aria-hidden />
                <span>Captures</span>
              </Link>
              <RecordButton
                project={project}
                model={exact.model}
                inputs={search.inputs}
                rev={rev}
                isQuiet
              />
              <ReviewChanges
                project={project}
                rev={rev}
                subject={reviewSubject(model, search.call, asWritten(first))}
              />
              <CopyLink
                link={modelLink(project, { ...search, rev: first.revision })}
                revisions={[first.revision]}
              />
              <ShareButton
                project={project}
                subject={{ ...exact, inputs: graph?.shapes ? search.inputs : undefined }}
                title={name}
                view={search}
              />
            </>
          )}
          <Actions subject="graph" exit={exit} />
        </>
      }
      footer={<span>Drawn from source · Not executed</span>}
    >
      {first && (
        <ModelTools target={model} model={state} focus={focus} misfit={misfit} isStale={isStale} />
      )}
      {!graph && (
        <Pending activity={`Drawing ${search.call ?? name}`} failed={state.failed}>
          <Link {...projectLink(project)} className="button">
            Choose a model
          </Link>
        </Pending>
      )}
      {graph && !atlas && <Notice icon={Box} title="Nothing to draw" />}
      {atlas && (
        <Workbench
          atlas={atlas}
          mode="after"
          focus={focus}
          revisions={{ project, base: exact.rev, head: exact.rev }}
          files={{ label: "Files of this model", paths }}
        />
      )}
    </Screen>
  );
}
