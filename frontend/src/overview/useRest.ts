import { useEffect, useState } from "react";

export const REST_MILLISECONDS = 150;

/** The value as it was when it last stopped changing. */
export function useRest<Value>(value: Value): Value {
  const [rested, setRested] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setRested(value), REST_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [value]);
  return rested;
}
