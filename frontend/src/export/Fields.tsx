/** The old and new values at the foot of a card. */

import { use } from "react";
import type { Figure } from "../diagram/picture";
import type { Mode } from "../diagram/sides";
import { FIELDS_PADDING, INSET, LINE_HEIGHT, PORT_ROW } from "../diagram/size";
import { UNSET } from "../names";
import type { Colours } from "../theme/colours";
import { CODE, type Phrase, REMARK, RIGHT_INSET, SheetColours, Text } from "./marks";

export function Fields({ figure, mode }: { figure: Figure; mode: Mode }) {
  const colours = use(SheetColours);
  const { face, box, rect } = figure;
  const lines = fieldLines(figure, mode, colours);
  if (lines.length === 0) return null;
  const bottom = box.height - (face.outlets > 0 ? PORT_ROW : 0);
  const top = bottom - lines.length * LINE_HEIGHT - FIELDS_PADDING;
  return (
    <>
      <path d={`M0 ${top + 0.5}H${rect.width}`} stroke={colours.hairline} />
      {lines.map((phrases, index) => (
        <Text
          key={index}
          x={INSET}
          y={top + FIELDS_PADDING / 2 + (index + 0.5) * LINE_HEIGHT}
          phrases={phrases}
          room={rect.width - INSET - RIGHT_INSET}
        />
      ))}
    </>
  );
}

function fieldLines({ face }: Figure, mode: Mode, colours: Colours): Phrase[][] {
  const { muted, status } = colours;
  const plain = (text: string): Phrase => ({ text, font: CODE, colour: muted });
  const value = (text: string | null, colour: string, isStruck = false): Phrase =>
    text === null ? { ...plain(UNSET), font: REMARK } : { text, font: CODE, colour, isStruck };
  const lines = face.fields.flatMap((field) => {
    const name = plain(field.name);
    if (mode !== "diff") {
      const shown = value(field[mode], colours.text);
      return field.stacked ? [[name], [shown], []] : [[name, plain(" "), shown]];
    }
    const before = value(field.before, status.removed, true);
    const after = value(field.after, field.isNewFault ? status.error : status.added);
    return field.stacked
      ? [[name], [before], [plain("→ "), after]]
      : [[name, plain(" "), before, plain(" → "), after]];
  });
  return face.moreFields > 0 ? [...lines, [plain(`and ${face.moreFields} more`)]] : lines;
}
