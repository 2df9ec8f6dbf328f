import { getRouteApi, Link } from "@tanstack/react-router";
import { EyeOff, GitBranch } from "lucide-react";
import { useMemo } from "react";
import { mayEditAs } from "../account/roles";
import { codeOf, Reading, useAnswer, useLatest } from "../api/client";
import {
  type LiveDrawing,
  type LiveGraph,
  liveGraphSubscription,
  liveGraphsQuery,
} from "../api/live";
import { withStableIds } from "../diagram/identities";
import { projectLink } from "../links";
import { ArrangementTools } from "../live/ArrangementTools";
import { renamed } from "../live/arrangement";
import { useReviewOf } from "../live/entries";
import { History } from "../live/History";
import { Latest } from "../live/Latest";
import { LiveActions } from "../live/LiveActions";
import { Trouble } from "../live/Trouble";
import { useDiagram, useDrawn } from "../live/useDrawn";
import { useTeamView } from "../live/useTeamView";
import { ModelFindings } from "../model/ModelTools";
import { plural, revisionLabel, splitTarget } from "../names";
import { Notice, Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { useFocus } from "../workbench/useFocus";
import { Workbench } from "../workbench/Workbench";
import "../live/live.css";

const route = getRouteApi("/p/$project/live/$id");

export function LivePage() {
  const { project, id } = route.useParams();
  return (
    <Reading key={JSON.stringify([project, id])}>
      <Opening project={project} id={id} />
    </Reading>
  );
}

function Opening({ project, id }: { project: string; id: string }) {
  const latest = useLatest(liveGraphSubscription, { project, id });
  const live = latest.data?.liveGraph;
  const { drawing, failed } = useDrawn(project, id, live?.drawnAt);
  if (live && drawing) return <Live project={project} live={live} drawing={drawing} />;
  const failure = latest.failed ?? failed;
  const back = (
    <Link {...projectLink(project)} className="button">
      Choose a model
    </Link>
  );
  return (
    <Screen title="Live graph" project={project} heading={<h1>Live graph</h1>}>
      {codeOf(failure?.error) === "NOT_FOUND" ? (
        <Notice icon={EyeOff} title="This model is no longer followed" role="alert">
          {back}
        </Notice>
      ) : (
        <Pending activity="Opening the live graph" failed={failure}>
          {back}
        </Pending>
      )}
    </Screen>
  );
}

interface Props {
  project: string;
  live: LiveGraph;
  drawing: LiveDrawing;
}

function Live({ project, live, drawing }: Props) {
  const { graph, sources } = drawing;
  const mayEdit = mayEditAs(useAnswer(liveGraphsQuery, { project }).data?.project.role);
  const diagram = useDiagram(drawing);
  const team = useTeamView(diagram, graph.weights?.tied ?? [], live.arrangement);
  const focus = useFocus(team.view, team.update);
  const reviewOf = useReviewOf(project, live);
  const texts = useMemo(() => new Map(sources.map(({ path, text }) => [path, text])), [sources]);
  const plainNames = useMemo(() => {
    const plain = withStableIds(diagram).tiles;
    return new Map(diagram.tiles.map(({ id }, index) => [id, plain[index]?.id ?? id]));
  }, [diagram]);
  const { name } = splitTarget(live.model);
  const parts = { project, live, mayEdit };

  return (
    <Screen
      title={name}
      project={project}
      heading={
        <>
          <h1 title={live.model}>{name}</h1>
          <span className="live-branch" title={`Follows ${live.branch}`}>
            <GitBranch size={14} role="img" aria-label="Follows" />
            <span className="clipped">{live.branch}</span>
          </span>
          <code className="revision">{revisionLabel(graph.revision)}</code>
        </>
      }
      actions={<LiveActions {...parts} drawing={drawing} view={renamed(team.view, plainNames)} />}
      footer={<span>Live graph · Drawn from source · Not executed</span>}
    >
      <section className="bar toolbar model-tools live-tools" aria-label="Live graph">
        <Latest live={live} reviewOf={reviewOf} />
        {!graph.weights && live.parameters !== null && (
          <span className="total" title={`Built as ${splitTarget(live.call ?? "").name}`}>
            {plural(live.parameters, "parameter")}
          </span>
        )}
        <ModelFindings model={{ graph }} focus={focus}>
          <ArrangementTools {...parts} team={team} />
        </ModelFindings>
      </section>
      <Trouble {...parts} />
      <Workbench
        atlas={team.atlas}
        mode="after"
        focus={focus}
        stage={live.id}
        revisions={{ project, base: graph.revision, head: graph.revision, texts }}
        files={{ label: "Files of this model", paths: [...texts.keys()] }}
        navigator={<History project={project} live={live} reviewOf={reviewOf} />}
        navigatorName="History"
        navigatorWidth={310}
      />
    </Screen>
  );
}
