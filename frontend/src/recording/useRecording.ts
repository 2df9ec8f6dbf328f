import { useEffect, useEffectEvent, useState } from "react";
import { useAnswer, useMutate } from "../api/client";
import { type Order, recordingJobQuery, recordMutation } from "../api/recording";
import { useEvery } from "../watching";

const ASK_SECONDS = 1;

export type Recording = ReturnType<typeof useRecording>;

/** One capture job at a time, from the request to its result. */
export function useRecording(project: string, onRecorded?: () => void) {
  const mutate = useMutate();
  const [id, setId] = useState<string>();
  const [model, setModel] = useState("");
  const { data, failed, reread } = useAnswer(recordingJobQuery, { project, id: id ?? "" }, !id);
  const job = data?.job;
  // A server that is silent may come back, and the job outlasts it.
  const error = job?.error ?? failed?.error.graphQLErrors[0]?.message;
  const capture = job?.state === "SUCCEEDED" ? job.result : null;
  const isUnderWay = Boolean(id) && !error && !capture;
  useEvery(ASK_SECONDS, () => isUnderWay && reread());
  const tell = useEffectEvent(() => onRecorded?.());
  useEffect(() => {
    if (capture) tell();
  }, [capture]);
  return {
    model,
    job,
    error,
    capture,
    isUnderWay,
    forget: () => setId(undefined),
    async start(order: Order) {
      setId(undefined);
      setModel(order.model);
      setId((await mutate(recordMutation, { project, ...order })).recordCapture.id);
    },
  };
}
