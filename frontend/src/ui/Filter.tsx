import type { KeyboardEvent, ReactNode } from "react";
import { Autocomplete } from "react-aria-components";

interface Props {
  query: string;
  onQuery: (query: string) => void;
  /** Takes the first option. Absent if there is none. */
  onFirst: (() => void) | undefined;
  className?: string;
  /** A field and a list. */
  children: ReactNode;
}

/** The list points at nothing when it opens and after a deletion. Enter then takes the first. */
export function Filter({ query, onQuery, onFirst, className, children }: Props) {
  function onKeyDown(event: KeyboardEvent) {
    if (!onFirst || event.key !== "Enter" || event.nativeEvent.isComposing) return;
    if (!(event.target instanceof HTMLInputElement)) return;
    if (event.currentTarget.querySelector("[role=option][data-focused]")) return;
    event.preventDefault();
    event.stopPropagation();
    onFirst();
  }
  return (
    <div className={className} onKeyDownCapture={onKeyDown}>
      <Autocomplete inputValue={query} onInputChange={onQuery}>
        {children}
      </Autocomplete>
    </div>
  );
}
