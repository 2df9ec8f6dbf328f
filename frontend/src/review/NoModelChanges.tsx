import { Equal, FileCode } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Review } from "../api/queries";
import { Code } from "../code/Code";
import { plural } from "../names";
import { Notes } from "../ui/Notes";
import { Notice } from "../ui/Notice";
import { useView } from "../useView";
import { Panes } from "../workbench/Panes";
import { useFocus } from "../workbench/useFocus";
import type { ReviewProps } from "./ModelComparison";
import { reviewedRevisions } from "./useReview";

export function NoModelChanges({ project, review, notice }: ReviewProps & { notice: ReactNode }) {
  const { search, update } = useView();
  const focus = useFocus(search, update);
  const places = useMemo(() => (focus.excursion ? [focus.excursion] : []), [focus.excursion]);
  const paths = review.files.map((file) => file.path);
  const path = focus.file ?? paths[0];
  return (
    <>
      {notice && (
        <section className="bar toolbar" aria-label="Review tools">
          {notice}
        </section>
      )}
      <Panes
        code={
          focus.showsCode &&
          path && (
            <Code
              revisions={reviewedRevisions(project, review)}
              path={path}
              files={{ label: "Changed files", paths }}
              places={places}
              onFile={focus.openFile}
            />
          )
        }
      >
        <Notice icon={Equal} title="No model changes">
          <p>{explain(review)}</p>
          <Notes label="Other repository notes" notes={review.notes} onVisit={focus.visitNote} />
          {paths.length > 0 && (
            <ul className="changed-files" aria-label="Changed files">
              {review.files.map((file) => (
                <li key={file.path}>
                  <button
                    type="button"
                    aria-current={file.path === path || undefined}
                    onClick={() => focus.openFile(file.path)}
                  >
                    <FileCode size={14} aria-hidden />
                    <code>{file.path}</code>
                    {!file.before && <span className="muted">new</span>}
                    {!file.after && <span className="muted">deleted</span>}
                  </button>
                </li>
              ))}
            </ul>
          )}
        </Notice>
      </Panes>
    </>
  );
}

function explain({ files, notes }: Review): string {
  if (files.length === 0) return "No Python or configuration file differs between these revisions.";
  const edited = `${plural(files.length, "file")} changed`;
  // A note may be about a file that could not be read, so nothing is promised then.
  return notes.length > 0
    ? `${edited}, and no change to a model was found. The notes say what was not compared.`
    : `${edited}, but nothing that a model depends on differs in meaning.`;
}
