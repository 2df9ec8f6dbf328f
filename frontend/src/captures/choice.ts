/** The two captures that are chosen for a comparison. */

export interface Choice {
  id: string;
  /** Unknown for those that an address names. */
  createdAt?: string;
}

/** A third takes the place of the second, so that one can be compared with several in turn. */
export function toggled(chosen: Choice[], capture: Choice): Choice[] {
  const others = chosen.filter(({ id }) => id !== capture.id);
  return others.length < chosen.length ? others : [...chosen.slice(0, 1), capture];
}

/** The older is the before side. The one that an address names is what the other is held against. */
export function sidesOf([one, other]: Choice[]): [before: string, after: string] | undefined {
  if (!one || !other) return undefined;
  const isNewer = Date.parse(one.createdAt ?? "") > Date.parse(other.createdAt ?? "");
  return isNewer ? [other.id, one.id] : [one.id, other.id];
}

/** For the address, so that Back finds them chosen. Their order keeps the sides. */
export function writeChoices(chosen: Choice[]): string | undefined {
  return sidesOf(chosen)?.join() ?? chosen[0]?.id;
}

export function readChoices(text = ""): Choice[] {
  return [...new Set(text.split(",").filter(Boolean))].slice(0, 2).map((id) => ({ id }));
}
