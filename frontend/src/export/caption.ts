/** What an exported picture says about itself. */

import type { ViewSearch } from "../address";
import type { Revisions } from "../code/CodePane";
import type { Picture } from "../diagram/picture";
import { capitalise, revisionLabel, splitTarget, withoutDigest } from "../names";

export interface Caption {
  title: string;
  /** Where the model is: its project and its file. */
  source: string;
  /** Which revisions, and whether anything was run. */
  basis: string;
  /** The parts of the file's name. */
  name: string[];
}

export function captionOf(picture: Picture, revisions: Revisions, search: ViewSearch): Caption {
  const root = picture.figures[0]?.face.node;
  // A factory's name says more than that of the class that it builds.
  const { name: target } = splitTarget(search.model ?? "");
  const title = target.includes("(") && !search.call ? target : (root?.title ?? target);
  const label = (revision: string) => revisionLabel(withoutDigest(revision));
  const [base, head] = [label(revisions.base), label(revisions.head)];
  const source = [revisions.project, root?.span.file].filter(Boolean).join(" · ");
  const [stem = title] = title.split("(");
  if (root?.execution) {
    const range = base === head ? [] : [base, head];
    const basis = [range.join(" → "), revisions.recorded ?? "Recorded"].filter(Boolean).join(" · ");
    return { title, source, basis, name: [stem, "capture", ...range] };
  }
  if (revisions.base === revisions.head) {
    return {
      title,
      source,
      basis: `${head} · Drawn from source · Not executed`,
      name: [stem, head],
    };
  }
  const { mode } = picture;
  const basis = `${capitalise(mode)} · ${base} → ${head} · Source comparison · Not executed`;
  return { title, source, basis, name: [stem, base, head, mode] };
}
