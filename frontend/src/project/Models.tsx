import { Link } from "@tanstack/react-router";
import { Box, SearchX } from "lucide-react";
import { useState } from "react";
import { useAnswer } from "../api/client";
import { modelsQuery } from "../api/queries";
import { groupBy } from "../collections";
import { matchesWords } from "../names";
import { Notes } from "../ui/Notes";
import { Notice, Pending } from "../ui/Notice";
import { Search } from "../ui/Search";

const PAGE_SIZE = 80;

export function Models({ project, revision }: { project: string; revision: string }) {
  const { data, failed } = useAnswer(modelsQuery, { project, rev: revision });
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(PAGE_SIZE);
  const models = data?.models.models ?? [];
  const matching = models.filter((model) => matchesWords(model.target, query));
  const byFile = groupBy(matching.slice(0, limit), (model) => model.span.file);
  return (
    <section aria-labelledby="models">
      <div className="section-head">
        <h2 id="models">Models</h2>
        {data && <span className="count">{matching.length.toLocaleString("en")}</span>}
        <Notes label="Notes" notes={data?.models.notes ?? []} />
        <Search label="Search models" value={query} onChange={setQuery} />
      </div>
      <div className="rows">
        {!data && <Pending activity="Finding models" failed={failed} />}
        {data && models.length === 0 && (
          <Notice icon={Box} title="No models found">
            <p>
              No class at this revision derives from <code>torch.nn.Module</code>.
            </p>
          </Notice>
        )}
        {models.length > 0 && matching.length === 0 && (
          <Notice icon={SearchX} title="No model matches" />
        )}
        {[...byFile].map(([file, group]) => (
          <div key={file} className="model-file">
            <h3>{file}</h3>
            <ul>
              {group.map(({ target, name }) => (
                <li key={target}>
                  <Link
                    to="/p/$project/graph"
                    params={{ project }}
                    search={{ model: target, rev: revision }}
                    className="chip"
                  >
                    {name}
                  </Link>
                </li>
              ))}
            </ul>
          </div>
        ))}
        {matching.length > limit && (
          <button type="button" className="row more" onClick={() => setLimit(limit * 4)}>
            More models
          </button>
        )}
      </div>
    </section>
  );
}
