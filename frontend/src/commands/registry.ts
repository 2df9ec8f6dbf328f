/** What can be done on the page right now. The keys, the palette and the shortcut sheet share it. */

import { useEffect, useLayoutEffect, useRef } from "react";

export interface Command {
  title: string;
  /** Beside the title in the palette, and searched with it. */
  detail?: string;
  /** Values of `KeyboardEvent.key`. The first is the one that is shown. */
  keys?: string[];
  run: () => void;
}

export const ACTION_GROUPS = ["Review", "Graph", "View", "Export", "Page"] as const;
/** In the order that they are listed. The last ones hold places on the page, and may be long. */
const GROUPS = [...ACTION_GROUPS, "Changes", "Affected models", "Blocks", "Files"] as const;

export type Group = (typeof GROUPS)[number];

const offers = new Set<{ current: { group: Group; commands: Command[] } }>();

export function availableCommands(): (Command & { group: Group })[] {
  return [...offers]
    .map(({ current }) => current)
    .sort((one, other) => GROUPS.indexOf(one.group) - GROUPS.indexOf(other.group))
    .flatMap(({ group, commands }) => commands.map((command) => ({ ...command, group })));
}

/** Offers commands while the component is mounted. A falsy entry is one that does not apply now. */
export function useCommands(group: Group, listed: (Command | false | null | undefined)[]): void {
  const offer = useRef({ group, commands: [] as Command[] });
  useLayoutEffect(() => {
    offer.current = { group, commands: listed.flatMap((command) => command || []) };
  });
  useEffect(() => {
    offers.add(offer);
    return () => void offers.delete(offer);
  }, []);
}

const KEEP_THEIR_KEYS = "input, [role=dialog], [role=alertdialog], [role=menu]";

/** Single keys work on the whole page, except where they would be typed or a popover has them. */
export function runShortcut(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { target } = event;
  if (target instanceof Element && target.closest(KEEP_THEIR_KEYS)) return;
  const command = availableCommands().find(({ keys }) => keys?.includes(event.key));
  if (!command) return;
  event.preventDefault();
  command.run();
}
