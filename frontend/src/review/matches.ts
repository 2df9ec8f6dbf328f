/** Which of the captures that match a review are taken when the reader has named none. */

import type { ListedCapture } from "../api/captures";
import type { Match } from "../api/placements";

/** The model's newest. A call that raised hides every change past it, so it is never taken. */
export function defaultCapture(matches: Match[]): string | undefined {
  return matches.find(({ isOfModel, capture }) => isOfModel && !capture.failed)?.capture.id;
}

type Pair = [before: ListedCapture, after: ListedCapture];

/** A capture of each side, to compare. Of equally good pairs, it is the newest. */
export function pairOf(matches: Match[], shown: string | undefined): [string, string] | undefined {
  const capturesOf = (wanted: Match["side"]) =>
    matches.filter(({ side }) => side === wanted).map(({ capture }) => capture);
  const afters = capturesOf("AFTER");
  let best: { pair: Pair; merit: number } | undefined;
  for (const before of capturesOf("BEFORE")) {
    for (const after of afters.filter(({ model }) => model === before.model)) {
      const merit = meritOf([before, after], shown);
      if (!best || merit > best.merit) best = { pair: [before, after], merit };
    }
  }
  return best && [best.pair[0].id, best.pair[1].id];
}

function meritOf([before, after]: Pair, shown: string | undefined): number {
  const likenesses = [
    before.target === after.target,
    before.inputs === after.inputs,
    before.training === after.training,
    before.devices.join() === after.devices.join(),
  ];
  // Each counts for more than all those after it.
  const virtues = [
    // Only a like pair shows what the edit did and nothing else, which may be that the call raises.
    likenesses.every(Boolean) && !(before.failed && after.failed),
    before.id === shown || after.id === shown,
    !before.failed && !after.failed,
    ...likenesses,
  ];
  return virtues.reduce((merit, holds) => merit * 2 + Number(holds), 0);
}
