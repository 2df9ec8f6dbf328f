/** Users' text, made safe for a file and for its name. */

/**
 * On one line, as a card shows it. What XML forbids, and what would reorder the text around it,
 * becomes a replacement character.
 */
export function printable(text: string): string {
  return text
    .replace(/[\t\n\r ]+/g, " ")
    .replace(/[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\p{Bidi_Control}]/gu, "\uFFFD");
}

/** In letters, each of which may take four bytes of a file system's 255. */
const LONGEST_PART = 48;

/** Only letters, digits and underscores, joined by hyphens: no path, option or hidden file. */
export function fileName(parts: string[], extension: string): string {
  const words = parts.map((part) =>
    [...part.replace(/[^\p{L}\p{N}_]+/gu, "-")].slice(0, LONGEST_PART).join(""),
  );
  const stem = words.join("-").replace(/-+/g, "-").replace(/^-|-$/g, "");
  return `${stem || "graph"}.${extension}`;
}
