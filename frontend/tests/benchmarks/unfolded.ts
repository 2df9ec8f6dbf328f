import type { Diagram } from "../../src/api/records";
import { Atlas } from "../../src/diagram/atlas";
import { COMPACT } from "../../src/diagram/presentation";
import { buildScene, type Scene } from "../../src/diagram/scene";
import { Subset } from "../../src/diagram/subset";

/** What the Canvas shows at `open=*&unfold=*`. */
export function unfoldedScene(diagram: Diagram): Scene {
  return buildScene(new Atlas(diagram), { ...COMPACT, opened: Subset.all, unfolded: Subset.all });
}
