import { getRouteApi, Link, useRouter } from "@tanstack/react-router";
import { Columns2, SearchX, X } from "lucide-react";
import { useReducer, useState } from "react";
import { mayEditAs } from "../account/roles";
import { useSession } from "../account/session";
import { Edition, Reading, useAnswer } from "../api/client";
import { projectSourceQuery } from "../api/projects";
import { CaptureRows } from "../captures/CaptureRows";
import { CaptureIcon } from "../captures/CaptureSummary";
import { type Choice, readChoices, sidesOf, toggled, writeChoices } from "../captures/choice";
import { UploadButton, Uploads } from "../captures/Uploads";
import { useUploads } from "../captures/useUploads";
import { recordingCommand } from "../captures/wording";
import { capturesLink, compareCapturesLink, projectLink } from "../links";
import { splitTarget } from "../names";
import { RecordButton } from "../recording/RecordButton";
import { CopyBox } from "../ui/CopyBox";
import { Notice } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { Search } from "../ui/Search";
import { useListSearch } from "../ui/useListSearch";
import { useView } from "../useView";
import { useEvery } from "../watching";
import "../captures/captures.css";

const route = getRouteApi("/p/$project/captures");

/** A capture that is pushed from a terminal appears by itself. */
const REREAD_SECONDS = 10;

export function CapturesPage() {
  const { project } = route.useParams();
  return (
    <Reading key={project}>
      <Captures project={project} />
    </Reading>
  );
}

function Captures({ project }: { project: string }) {
  const { search, update } = useView();
  const { model } = search;
  const mayEdit = mayEditAs(useAnswer(projectSourceQuery, { name: project }).data?.project.role);
  const [edition, reread] = useReducer((count: number) => count + 1, 0);
  useEvery(REREAD_SECONDS, reread);
  const { uploads, add, dismiss } = useUploads(project, reread);
  const [chosen, setChosen] = useState(() => readChoices(search.capture));
  function choose(next: Choice[]) {
    setChosen(next);
    update({ capture: writeChoices(next) });
  }
  const field = useListSearch("Search captures");
  const query = field.value.trim();

  return (
    <Screen title="Captures" project={project}>
      <div className="page captures">
        <div className="captures-head">
          <div>
            <h1>Captures</h1>
            <p className="lead">Recorded forward calls: what ran, with its shapes and FLOPs.</p>
          </div>
          {mayEdit && (
            <div className="setting-controls">
              <RecordButton project={project} model={model} onRecorded={reread} />
              <UploadButton onFiles={add} />
            </div>
          )}
        </div>
        <Uploads
          project={project}
          uploads={uploads}
          onDismiss={({ key }) => dismiss((each) => each.key === key)}
        />
        <div className="section-head">
          <Comparing project={project} chosen={chosen} onClear={() => choose([])} />
          {model && (
            <Link
              {...capturesLink(project, { q: search.q, capture: search.capture })}
              className="button model-filter"
              aria-label={`Only ${splitTarget(model).name}. Show every model`}
              title={model}
            >
              <span className="clipped">Only {splitTarget(model).name}</span>
              <X size={13} aria-hidden />
            </Link>
          )}
          <Search {...field} />
        </div>
        <Edition value={edition}>
          <section aria-label="Captures" tabIndex={-1}>
            <ul className="rows">
              <CaptureRows
                filter={{ project, model, search: query }}
                chosen={chosen.map(({ id }) => id)}
                onChoose={(capture) => choose(toggled(chosen, capture))}
                onDeleted={(id) => {
                  choose(chosen.filter((each) => each.id !== id));
                  dismiss(({ stored }) => stored?.id === id);
                  reread();
                }}
              >
                {query ? (
                  <Notice icon={SearchX} title="No capture matches" />
                ) : (
                  <Empty project={project} model={model} mayEdit={mayEdit} />
                )}
              </CaptureRows>
            </ul>
          </section>
        </Edition>
      </div>
    </Screen>
  );
}

function Comparing(props: { project: string; chosen: Choice[]; onClear: () => void }) {
  const { project, chosen, onClear } = props;
  const sides = sidesOf(chosen);
  return (
    <>
      {sides && (
        <Link {...compareCapturesLink(project, ...sides)} className="button primary">
          <Columns2 size={13} aria-hidden />
          Compare
        </Link>
      )}
      <span className="choice-hint muted clipped" role="status">
        {["Choose two to compare them", "Choose one more", "Two chosen"][chosen.length]}
      </span>
      {chosen.length > 0 && (
        <button type="button" className="quiet-button" onClick={onClear}>
          Clear
        </button>
      )}
    </>
  );
}

function Empty(props: { project: string; model: string | undefined; mayEdit: boolean }) {
  const { project, model, mayEdit } = props;
  const { requiresSignIn } = useSession();
  const page = location.origin + useRouter().buildLocation(projectLink(project)).pathname;
  return (
    <Notice icon={CaptureIcon} title={model ? "No captures of this model" : "No captures yet"}>
      {mayEdit ? (
        <>
          <p>Record one where the model runs, or drop a capture file on this page.</p>
          <CopyBox
            label="Command"
            wraps
            value={recordingCommand(page, model)}
            hint={
              <>
                Put in the model's own arguments and inputs. Weights and tensor values are not
                stored.
                {requiresSignIn && (
                  <>
                    {" "}
                    It reads{" "}
                    <Link to="/account" className="text-link">
                      an API token
                    </Link>{" "}
                    from <code>LAYERDIFF_TOKEN</code>.
                  </>
                )}
              </>
            }
          />
        </>
      ) : (
        <p>An editor of the project can add them.</p>
      )}
    </Notice>
  );
}
