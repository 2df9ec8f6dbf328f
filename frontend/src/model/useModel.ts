import { useMemo } from "react";
import { useAnswer } from "../api/client";
import { type DrawnGraph, graphQuery } from "../api/queries";
import { Atlas } from "../diagram/atlas";
import { withStableIds } from "../diagram/identities";
import { nodeOf } from "../diagram/sides";
import { exactly, splitTarget } from "../names";

export type Model = ReturnType<typeof useModel>;

interface Subject {
  project: string;
  model: string;
  rev: string;
}

/**
 * A model in three steps: as the address names it, as a call builds it, and with shapes. Each
 * reads the files of the first, and a step that is refused leaves the one before it on show.
 */
export function useModel(subject: Subject, call: string | undefined, inputs: string | undefined) {
  const named = useAnswer(graphQuery, subject);
  const first = named.data?.graph;
  const rev = first ? exactly(first.revision, first.digest) : subject.rev;
  const target = call ? withFile(call, splitTarget(subject.model).file) : subject.model;
  const exact = { project: subject.project, model: target, rev };
  const called = useAnswer(graphQuery, exact, !first || !call);
  const plain = call ? called.data?.graph : first;
  const shaped = useAnswer(graphQuery, { ...exact, inputs }, !plain || !inputs);
  const graph = shaped.data?.graph ?? (called.failed ? first : plain);
  const [diagram, tied] = [graph?.diagram, graph?.weights?.tied];
  const mismatch = graph?.shapes?.mismatch ?? null;
  const atlas = useMemo(
    () =>
      diagram?.tiles.length ? new Atlas(withStableIds(diagram), [], { mismatch, tied }) : null,
    [diagram, mismatch, tied],
  );
  return {
    first,
    failed: named.failed,
    /** Names exactly what is drawn. */
    exact: called.failed ? { ...exact, model: subject.model } : exact,
    /** Absent while a call is being built. */
    graph,
    atlas,
    callFailed: called.failed,
    inputsFailed: shaped.failed,
    isInferring: Boolean(plain && inputs && !shaped.data && !shaped.failed),
  };
}

function withFile(call: string, file: string): string {
  return /^[^(]*\.py:/.test(call) ? call : `${file}:${call}`;
}

/** The class that a graph draws, unless it is one of torch's own. */
export function asWritten({ diagram }: DrawnGraph): string | undefined {
  const root = diagram.tiles[0] && nodeOf(diagram.tiles[0], "after");
  // A call that could not be followed leaves a root with its bare name, which may be a function's.
  if (!root?.type.includes(".") || root.type.startsWith("torch.")) return undefined;
  return `${root.span.file}:${root.type.split(".").at(-1)}`;
}

/** A review is of a class, so a target that is a call becomes the call that builds the class. */
export function reviewSubject(target: string, typed: string | undefined, written?: string) {
  const { file, name } = splitTarget(target);
  if (!name.includes("(") || !written) return { model: target, call: typed };
  const call = typed ?? name;
  return { model: written, call: splitTarget(written).file === file ? call : withFile(call, file) };
}
