import { useRef, useState } from "react";
import { useAction } from "./useAction";

/** For a control that saves at once. It shows what was chosen, and the last choice is saved last. */
export function useChoice<Value>(saved: Value, save: (value: Value) => unknown) {
  const [shown, setShown] = useState<{ value: Value; over: Value }>();
  const waiting = useRef<Value[]>([]);
  const { run, error, isPending } = useAction(async () => {
    while (waiting.current.length > 0) await save(waiting.current.pop() as Value);
  });
  // The saved value is read again after the save, and the choice stands in until it has come.
  if (shown && !isPending && (error || saved === shown.value || saved !== shown.over)) {
    setShown(undefined);
  }
  function onChange(value: Value) {
    waiting.current = [value];
    setShown({ value, over: saved });
    void run();
  }
  return { value: shown ? shown.value : saved, onChange, error };
}
