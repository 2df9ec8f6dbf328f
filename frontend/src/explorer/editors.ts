/** The explorer's three CodeMirror editors. */

import { autocompletion, closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { graphql } from "cm6-graphql";
import type { GraphQLSchema } from "graphql";
import { highlighter } from "../code/syntax";

const EDITING = [
  history(),
  closeBrackets(),
  bracketMatching(),
  // That key runs the query.
  keymap.of([{ key: "Mod-Enter", run: () => true }, ...defaultKeymap, ...historyKeymap]),
];

export const VARIABLES = [EDITING, json()];
export const RESULT = [EditorState.readOnly.of(true), json()];

/** Completes and checks against the schema. Ctrl or Cmd and a click shows a field's type. */
export function queryExtensions(schema: GraphQLSchema, onType: (name: string) => void): Extension {
  const onShowInDocs = (_?: string, type?: string) => type && onType(type.replace(/\W/g, ""));
  return [EDITING, autocompletion({ icons: false }), graphql(schema, { onShowInDocs })];
}

export function createEditor(
  parent: HTMLElement,
  label: string,
  extensions: Extension,
  onChange: (text: string) => void,
): EditorView {
  return new EditorView({
    parent,
    extensions: [
      extensions,
      syntaxHighlighting(highlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) onChange(state.doc.toString());
      }),
    ],
  });
}
