/** A read-only CodeMirror over unified rows. */

import { standardKeymap } from "@codemirror/commands";
import {
  EditorState,
  type Extension,
  type Range,
  StateEffect,
  StateField,
} from "@codemirror/state";
import {
  Decoration,
  EditorView,
  GutterMarker,
  gutter,
  highlightSpecialChars,
  keymap,
} from "@codemirror/view";
import type { Cursor } from "../diagram/selection";
import type { Place, Side } from "../diagram/sides";
import { type Token, tokenize } from "./syntax";
import { columnOfOffset, offsetOfColumn, type Row, type Unified } from "./unified";

export interface Listing extends Unified {
  path: string;
  texts: Record<Side, string | null>;
}

const setMarks = StateEffect.define<Range<Decoration>[]>();

const INDENTATION = Decoration.mark({ class: "cm-indentation" });

const marks = StateField.define({
  create: () => Decoration.none,
  update: (current, { effects }) =>
    effects.reduce(
      (set, each) => (each.is(setMarks) ? Decoration.set(each.value, true) : set),
      current,
    ),
  provide: (field) => EditorView.outerDecorations.from(field),
});

export function createEditor(
  parent: HTMLElement,
  listing: Listing,
  onCursor: (at: Cursor) => void,
) {
  const { rows, path, hunks } = listing;
  const extensions: Extension[] = [
    EditorState.readOnly.of(true),
    EditorState.lineSeparator.of("\n"),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({
      "aria-label": `Source of ${path}`,
      inputmode: "none",
      tabindex: "0",
    }),
    keymap.of(standardKeymap),
    hunks.length > 0 ? labels(rows, "cm-numbers", (row) => row.before) : [],
    labels(rows, "cm-numbers", (row) => row.after),
    labels(rows, "cm-signs", (row) => (row.after === null ? "−" : row.before === null ? "+" : "")),
    paint(listing),
    marks,
    highlightSpecialChars(),
    EditorView.updateListener.of(({ state, transactions }) => {
      if (!transactions.some((each) => each.isUserEvent("select"))) return;
      const { head, empty } = state.selection.main;
      const line = state.doc.lineAt(head);
      const row = rows[line.number - 1];
      // Someone who is selecting text to copy is not pointing at a block.
      if (!row || !empty) return;
      const lines = { before: row.before, after: row.after };
      onCursor({ file: path, lines, column: columnOfOffset(row.text, head - line.from) });
    }),
  ];
  return new EditorView({ parent, extensions, doc: rows.map((row) => row.text).join("\n") });
}

/** Marks the places in this file. Returns the rows that each covers. */
export function markPlaces(view: EditorView, listing: Listing, places: Place[]): number[][] {
  const ranges: Range<Decoration>[] = [];
  const covered = places
    .filter(({ span }) => span.file === listing.path)
    .map(({ side, span }) => {
      const indexes: number[] = [];
      for (let number = span.line; number <= span.endLine; number++) {
        const index = listing.rowOfLine[side].get(number);
        if (index === undefined) break;
        indexes.push(index);
        const { from, text } = view.state.doc.line(index + 1);
        ranges.push(Decoration.line({ attributes: { "aria-current": "true" } }).range(from));
        // A box on each line of a long span would be clutter, and the bar beside it is enough.
        if (span.line !== span.endLine) continue;
        const [start, end] = [
          offsetOfColumn(text, span.column),
          offsetOfColumn(text, span.endColumn),
        ];
        if (start < end) {
          ranges.push(Decoration.mark({ class: "cm-place" }).range(from + start, from + end));
        }
      }
      return indexes;
    });
  view.dispatch({ effects: setMarks.of(ranges) });
  return covered;
}

export function cursorRow({ state }: EditorView): number {
  return state.doc.lineAt(state.selection.main.head).number - 1;
}

/** Puts the cursor on a row, a third of the way down the pane. */
export function goToRow(view: EditorView, row: number): void {
  const { from } = view.state.doc.line(row + 1);
  const yMargin = view.scrollDOM.clientHeight / 3;
  view.dispatch({
    selection: { anchor: from },
    effects: EditorView.scrollIntoView(from, { y: "start", yMargin }),
  });
}

/**
 * Indentation is drawn at half its width, and ever narrower beyond five levels. A line that is
 * aligned under a distant bracket would otherwise wrap before its first word.
 */
function indentationOf(text: string): { length: number; width: number } {
  const [white = ""] = /^[ \t]*/.exec(text) ?? [];
  const columns = white.replaceAll("\t", "    ").length;
  const width = columns <= 20 ? columns / 2 : Math.min(10 + (columns - 20) / 8, 16);
  return { length: white.length, width };
}

function rowClass(row: Row): string {
  return row.after === null ? "cm-removed" : row.before === null ? "cm-added" : "";
}

/** Decorates only the rows in view, since a model file can have thousands. */
function paint({ rows, texts, path }: Listing): Extension {
  const tokenizers: Partial<Record<Side, (line: number) => Token[]>> = {};
  const tokensOf = (row: Row) => {
    if (!path.endsWith(".py")) return [];
    const side = row.after === null ? "before" : "after";
    tokenizers[side] ??= tokenize(texts[side] ?? "");
    return tokenizers[side](row[side] ?? 0);
  };
  return EditorView.decorations.of(({ state: { doc }, viewport }) => {
    const ranges: Range<Decoration>[] = [];
    const last = doc.lineAt(viewport.to).number;
    for (let number = doc.lineAt(viewport.from).number; number <= last; number++) {
      const row = rows[number - 1];
      if (!row) break;
      const start = doc.line(number).from;
      const { length, width } = indentationOf(row.text);
      const attributes = {
        class: rowClass(row),
        style: `--indent: ${width}ch; --white: ${length}`,
      };
      ranges.push(Decoration.line({ attributes }).range(start));
      if (length > 0) ranges.push(INDENTATION.range(start, start + length));
      const edits = row.edits.map(([from, to]): Token => [from, to, "cm-edit"]);
      for (const [first, to, className] of [...edits, ...tokensOf(row)]) {
        const from = Math.max(first, length);
        if (from >= to) continue;
        ranges.push(Decoration.mark({ class: className }).range(start + from, start + to));
      }
    }
    return Decoration.set(ranges, true);
  });
}

class Label extends GutterMarker {
  constructor(
    private readonly text: string,
    override readonly elementClass: string,
  ) {
    super();
  }

  override eq(other: Label): boolean {
    return other.text === this.text && other.elementClass === this.elementClass;
  }

  override toDOM(): Node {
    return document.createTextNode(this.text);
  }
}

function labels(rows: Row[], className: string, textOf: (row: Row) => string | number | null) {
  return gutter({
    class: className,
    initialSpacer: () => new Label(className === "cm-signs" ? "+" : String(rows.length), ""),
    lineMarker: (view, block) => {
      const row = rows[view.state.doc.lineAt(block.from).number - 1];
      return row ? new Label(String(textOf(row) ?? ""), rowClass(row)) : null;
    },
  });
}
