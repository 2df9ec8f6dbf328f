import { type FocusEvent, useLayoutEffect, useRef } from "react";

/** A row that is removed while in use leaves the focus to its section, not to the page's top. */
export function useFocusHeir() {
  const section = useRef<HTMLElement>(null);
  useLayoutEffect(
    () => () => {
      requestAnimationFrame(() => {
        if (document.activeElement !== document.body) return;
        section.current?.focus({ preventScroll: true });
      });
    },
    [],
  );
  return {
    onFocus({ currentTarget }: FocusEvent<HTMLElement>) {
      section.current = currentTarget.closest("section");
    },
  };
}
