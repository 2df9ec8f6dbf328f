import { Link } from "@tanstack/react-router";
import { Box, SearchX } from "lucide-react";
import { useDeferredValue, useMemo } from "react";
import { groupBy } from "../collections";
import { modelLink } from "../links";
import { search } from "../search";
import { Notes } from "../ui/Notes";
import { Notice, Pending } from "../ui/Notice";
import { Search } from "../ui/Search";
import { useFirst } from "../ui/useFirst";
import { useListSearch } from "../ui/useListSearch";
import type { Listed } from "./ranking";
import { useModels } from "./useModels";

const FIRST_FILES = 8;
const FIRST_IN_FILE = 6;

interface Props {
  project: string;
  revision: string;
}

export function Models({ project, revision }: Props) {
  const { models, notes, failed, isLoading } = useModels(project, revision);
  const field = useListSearch("Search models");
  const query = useDeferredValue(field.value);
  const matching = useMemo(() => search(models ?? [], query), [models, query]);
  const isSettled = models && !isLoading && !failed;
  return (
    <section aria-labelledby="models">
      <div className="section-head">
        <h2 id="models">Models</h2>
        {models && <span className="count">{matching.length.toLocaleString("en")}</span>}
        <Notes label="Notes" notes={notes} />
        <Search {...field} />
      </div>
      <div className="rows">
        <Files key={query} project={project} revision={revision} models={matching} />
        {(isLoading || failed) && <Pending activity="Finding models" failed={failed} />}
        {isSettled && models.length === 0 && (
          <Notice icon={Box} title="No models found">
            <p>
              No class at this revision derives from <code>torch.nn.Module</code>.
            </p>
          </Notice>
        )}
        {isSettled && models.length > 0 && matching.length === 0 && (
          <Notice icon={SearchX} title="No model matches" />
        )}
      </div>
    </section>
  );
}

function Files({ models, ...subject }: Props & { models: Listed[] }) {
  const files = useFirst([...groupBy(models, ({ detail }) => detail)], FIRST_FILES);
  return (
    <>
      {files.shown.map(([file, group]) => (
        <div key={file} className="model-file">
          <h3>{file}</h3>
          <Chips {...subject} models={group} />
        </div>
      ))}
      {files.left > 0 && (
        <button type="button" className="row more" onClick={files.showMore}>
          More models
        </button>
      )}
    </>
  );
}

function Chips({ project, revision, models }: Props & { models: Listed[] }) {
  const { shown, left, showMore } = useFirst(models, FIRST_IN_FILE);
  return (
    <ul>
      {shown.map(({ target, title, isFactory }) => (
        <li key={target}>
          <Link {...modelLink(project, { model: target, rev: revision })} className="chip">
            {isFactory ? <code>{title}</code> : title}
          </Link>
        </li>
      ))}
      {left > 0 && (
        <li>
          <button type="button" className="quiet-button" onClick={showMore}>
            {left} more
          </button>
        </li>
      )}
    </ul>
  );
}
