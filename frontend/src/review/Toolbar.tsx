import type { ReactNode } from "react";
import type { ModelReview, Note } from "../api/records";
import type { Atlas } from "../diagram/atlas";
import { Notes } from "../ui/Notes";
import type { Focus } from "../workbench/useFocus";
import { Counts, type ModeProps, Modes, Steps } from "./Steps";
import { describeChange, describeModel } from "./wording";

interface Props extends ModeProps {
  atlas: Atlas | null;
  model: ModelReview;
  repositoryNotes: Note[];
  notice: ReactNode;
  /** Chooses between the source and the captures. */
  basis: ReactNode;
  focus: Focus;
}

export function Toolbar({ atlas, model, repositoryNotes, notice, basis, focus, ...modes }: Props) {
  const { changes } = model;
  const index = focus.selection.change ?? 0;
  const change = changes[index];
  const text = change ? describeChange(change, atlas, index) : describeModel(model);
  return (
    <section className="bar toolbar" aria-label="Review tools">
      {basis}
      {/* A capture is of one side, and no run of the other is made up. */}
      {!atlas?.placed && <Modes {...modes} />}
      <Steps changes={changes} focus={focus} text={text} />
      {notice}
      <div className="toolbar-end">
        <Counts changes={changes} />
        {!model.complete && <span className="incomplete">Comparison incomplete</span>}
        <Notes label="Coverage limits" notes={model.notes} onVisit={focus.visitNote} />
        <Notes label="Other repository notes" notes={repositoryNotes} onVisit={focus.visitNote} />
      </div>
    </section>
  );
}
