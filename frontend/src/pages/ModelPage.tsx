import { getRouteApi, Link } from "@tanstack/react-router";
import { Box } from "lucide-react";
import { useMemo } from "react";
import { Reading, useAnswer } from "../api/client";
import { graphQuery } from "../api/queries";
import { Atlas } from "../diagram/atlas";
import { nodeOf } from "../diagram/sides";
import { exactly, revisionLabel, splitTarget } from "../names";
import { Notes } from "../ui/Notes";
import { Notice, Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { useView } from "../useView";
import { Actions } from "../workbench/Actions";
import { StaleNotice } from "../workbench/StaleNotice";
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
  const focus = useFocus(search, update);
  const { data, failed } = useAnswer(graphQuery, { project, model, rev });
  const diagram = data?.graph.diagram;
  const atlas = useMemo(() => (diagram?.tiles.length ? new Atlas(diagram) : null), [diagram]);
  const paths = useMemo(
    () => [...new Set(diagram?.tiles.map((tile) => nodeOf(tile, "after").span.file))],
    [diagram],
  );
  const digest = data?.graph.digest;
  const isStale = useStale({ project, base: rev, head: rev }, digest, digest);
  const drawn = data ? exactly(data.graph.revision, data.graph.digest) : rev;
  const { name } = splitTarget(model);

  return (
    <Screen
      title={name}
      project={project}
      heading={
        <>
          <h1 title={model}>{name}</h1>
          <code className="revision">{revisionLabel(rev)}</code>
        </>
      }
      actions={
        <>
          {isStale && <StaleNotice />}
          {data && !data.graph.complete && <span className="muted">Graph incomplete</span>}
          <Notes
            label="Coverage limits"
            notes={data?.graph.notes ?? []}
            onVisit={focus.visitNote}
          />
          <Actions project={project} subject="graph" />
        </>
      }
      footer={<span>Drawn from source · Not executed</span>}
    >
      {!data && (
        <Pending activity={`Drawing ${name}`} failed={failed}>
          <Link to="/p/$project" params={{ project }} className="button">
            Choose a model
          </Link>
        </Pending>
      )}
      {data && !atlas && <Notice icon={Box} title="Nothing to draw" />}
      {atlas && (
        <Workbench
          atlas={atlas}
          mode="after"
          focus={focus}
          revisions={{ project, base: drawn, head: drawn }}
          files={{ label: "Files of this model", paths }}
        />
      )}
    </Screen>
  );
}
