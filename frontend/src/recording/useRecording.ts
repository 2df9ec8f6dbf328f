import { useEffect, useEffectEvent, useState } from "react";
import { captureEndingQuery } from "../api/captures";
import { codeOf, useAnswer, useMutate } from "../api/client";
import { type Order, recordingJobQuery, recordMutation } from "../api/recording";
import { useEvery } from "../watching";
import { type Asked, recall, remember } from "./memory";

const ASK_SECONDS = 1;

export type Recording = ReturnType<typeof useRecording>;

/** One capture job at a time, from the request to its result. */
export function useRecording(project: string, onRecorded?: () => void) {
  const mutate = useMutate();
  const [asked, setAsked] = useState(() => recall(project));
  function keep(next: Asked | undefined) {
    remember(project, next);
    setAsked(next);
  }
  const id = asked?.id;
  const progress = useAnswer(recordingJobQuery, { project, id: id ?? "" }, !id);
  const job = progress.data?.job;
  // The job succeeds whenever it stores a capture, even that of a call that raised.
  const result = job?.state === "SUCCEEDED" ? job.result : null;
  const ending = useAnswer(captureEndingQuery, { project, id: result ?? "" }, !result);
  const capture = ending.data?.capture;
  const refusal = (progress.failed ?? ending.failed)?.error;
  // The job or its capture was deleted while the reader was away.
  const isGone = codeOf(refusal) === "NOT_FOUND";
  // A server that is silent may come back, and the job outlasts it.
  const error = isGone ? undefined : (job?.error ?? refusal?.graphQLErrors[0]?.message);
  const isUnderWay = Boolean(id) && !isGone && !error && !capture;
  useEvery(ASK_SECONDS, () => isUnderWay && (result ? ending : progress).reread());
  const tell = useEffectEvent(() => onRecorded?.());
  useEffect(() => {
    if (result) tell();
  }, [result]);
  return {
    order: isGone ? undefined : asked?.order,
    job,
    error,
    /** The id of the capture, if the call returned. */
    capture: capture && !capture.failed ? capture.id : undefined,
    /** The id of the capture, if the call raised. */
    partial: capture?.failed ? capture.id : undefined,
    isUnderWay,
    forget: () => keep(undefined),
    async start(order: Order) {
      keep({ order });
      keep({ order, id: (await mutate(recordMutation, { project, ...order })).recordCapture.id });
    },
  };
}
