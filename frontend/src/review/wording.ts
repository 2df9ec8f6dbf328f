import type { Change, ModelReview } from "../api/records";
import type { Atlas } from "../diagram/atlas";
import { captionOf } from "../diagram/captions";
import { NOT_LOCATED } from "../diagram/face";
import { nodeOf } from "../diagram/sides";
import { describeField, fromDifference, pathLabel } from "../names";

export function nameOf(atlas: Atlas): string {
  return nodeOf(atlas.root, "diff").title;
}

/** A method of the model needs no class before it, which in a narrow list would hide its name. */
export function shortTitle(atlas: Atlas, { title }: Change): string {
  const prefix = `${nameOf(atlas)}.`;
  return title.startsWith(prefix) ? title.slice(prefix.length) : title;
}

/** The module that a change happens in, such as `blocks[i].mlp`, or else the model's name. */
export function scopeOf(atlas: Atlas, change: Change, index: number): string {
  if (change.within && !change.path) return pathLabel(change.within);
  const [tile] = atlas.tilesOf(index);
  const frame = atlas.find(tile?.parent ?? undefined);
  const scope = frame ? nodeOf(frame, "diff").path : change.path?.split(".").slice(0, -1).join(".");
  return scope ? pathLabel(scope) : nameOf(atlas);
}

/** The fields that are short enough to quote in a line. */
export function quotedFields(change: Change) {
  return change.status === "modified" ? change.fields : [];
}

/** A registered path says where it is. An operation needs the module around it. */
export function locatedName({ path, title, within }: Change): string {
  return path ? pathLabel(path) : within ? `${title} in ${pathLabel(within)}` : title;
}

/** After the name of the first of the modules that one declaration makes. */
export function andOthers(instances = 1): string {
  return instances > 1 ? ` and ${instances - 1} more` : "";
}

/** The classes that an edited declaration gains or loses. Their cards read as added or removed. */
export function alternativesOf(atlas: Atlas, index: number): string[] {
  if (atlas.changes[index]?.status !== "modified") return [];
  const tiles = atlas.tilesOf(index);
  const covered = new Set(tiles.map(({ id }) => id));
  const phrases = tiles
    .filter((tile) => !(tile.before && tile.after) && !covered.has(tile.parent ?? ""))
    .map((tile) => `${tile.after ? "Adds" : "Drops"} ${captionOf(nodeOf(tile, "diff"))}`);
  return [...new Set(phrases)];
}

export function isUnlocated(atlas: Atlas, index: number): boolean {
  return Boolean(atlas.placed) && atlas.tilesOf(index).length === 0;
}

export function describeChange(change: Change, atlas: Atlas | null, index: number): string {
  return [
    locatedName(change) + andOthers(atlas?.instancesOf(index)),
    ...(atlas ? alternativesOf(atlas, index) : []),
    ...(atlas && isUnlocated(atlas, index) ? [NOT_LOCATED] : []),
    change.message,
    ...quotedFields(change).map(fromDifference).map(describeField),
  ].join(" · ");
}

/** What to say of a model that has no changes to step through. */
export function describeModel({ status, renamedFrom, notes: [cause] }: ModelReview): string {
  switch (status) {
    case "added":
      return "This model is new.";
    case "removed":
      return "This model was removed.";
    case "renamed":
      return `Renamed from ${renamedFrom}.`;
    case "unchanged":
      return "No changes in this model.";
    default:
      return `No change is confirmed, and none is ruled out.${cause ? ` ${cause.file}:${cause.line}: ${cause.message}` : ""}`;
  }
}
