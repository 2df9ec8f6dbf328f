import { useEffect, useEffectEvent, useRef } from "react";

/** Calls back when the value changes, but not for its first, nor for `undefined` on either side. */
export function useOnChange(value: unknown, callback: () => void): void {
  const last = useRef(value);
  const onChange = useEffectEvent(callback);
  useEffect(() => {
    if (value === undefined) return;
    if (last.current !== undefined && last.current !== value) onChange();
    last.current = value;
  }, [value]);
}

/** Calls back at an interval while the page is in sight, and when the reader returns to it. */
export function useEvery(seconds: number, callback: () => void): void {
  const tick = useEffectEvent(() => document.hidden || callback());
  useEffect(() => {
    const stopped = new AbortController();
    const { signal } = stopped;
    const timer = setInterval(() => tick(), seconds * 1000);
    window.addEventListener("focus", () => tick(), { signal });
    document.addEventListener("visibilitychange", () => tick(), { signal });
    return () => {
      stopped.abort();
      clearInterval(timer);
    };
  }, [seconds]);
}
