import { Link } from "@tanstack/react-router";
import { Activity, TriangleAlert } from "lucide-react";
import { useLatest } from "../api/client";
import { liveGraphsSubscription } from "../api/live";
import { liveLink } from "../links";
import { roughly, splitTarget } from "../names";
import { Problem } from "../ui/Notice";
import { useFirst } from "../ui/useFirst";
import { Ago } from "../ui/When";

const FIRST_GRAPHS = 6;

/** The models that a project follows. It needs only the store, so it works with the forge away. */
export function LiveGraphs({ project, mayEdit }: { project: string; mayEdit: boolean }) {
  const { data, failed } = useLatest(liveGraphsSubscription, { project });
  const every = data?.liveGraphs ?? [];
  const { shown, left, showMore } = useFirst(every, FIRST_GRAPHS);
  if (!failed && every.length === 0 && !mayEdit) return null;
  return (
    <section aria-labelledby="live-graphs">
      <div className="section-head">
        <h2 id="live-graphs">Live graphs</h2>
        {every.length > 0 && <span className="count">{every.length}</span>}
      </div>
      {failed && <Problem failed={failed} />}
      {!failed && every.length === 0 && (
        <p className="rows setting-block muted">
          Open a model and choose Follow, to keep up with it on a branch.
        </p>
      )}
      {every.length > 0 && (
        <ul className="rows">
          {shown.map(({ id, model, branch, revision, problem, ...live }) => {
            const Icon = problem ? TriangleAlert : Activity;
            const news = problem ?? live.latestChange?.summary;
            return (
              <li key={id}>
                <Link {...liveLink(project, id)} className="row">
                  <Icon size={16} aria-hidden />
                  <span className="row-text">
                    <strong title={model}>{splitTarget(model).name}</strong>
                    <span className="muted" title={news}>
                      <bdi>{branch}</bdi> · Revision {revision}, <Ago date={live.revisedAt} />
                      {news && (
                        <>
                          {" · "}
                          <bdi>{news}</bdi>
                        </>
                      )}
                    </span>
                  </span>
                  {live.parameters !== null && (
                    <span className="count">{roughly(live.parameters, "parameter")}</span>
                  )}
                </Link>
              </li>
            );
          })}
          {left > 0 && (
            <li>
              <button type="button" className="row more" onClick={showMore}>
                More live graphs
              </button>
            </li>
          )}
        </ul>
      )}
    </section>
  );
}
