import { useMemo } from "react";
import { useAnswer } from "../api/client";
import { factoriesQuery, modelsQuery } from "../api/queries";
import { rankModels } from "./ranking";

/** A revision's classes, and then the functions that build one, which take longer to find. */
export function useModels(project: string, rev: string | undefined, pause = false) {
  const classes = useAnswer(modelsQuery, { project, rev }, pause);
  const found = classes.data?.models;
  const functions = useAnswer(factoriesQuery, { project, rev }, !found);
  const factories = functions.data?.factories;
  const models = useMemo(
    () => found && rankModels(found.models, factories ?? []),
    [found, factories],
  );
  const failed = classes.failed ?? functions.failed;
  return { models, notes: found?.notes ?? [], failed, isLoading: !pause && !factories && !failed };
}
