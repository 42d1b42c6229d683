// The text editor. Each document keeps its own cursor and its own history of edits.

import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, drawSelection, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import type { Document, Documents } from "../documents";
import { endingOf } from "../paths";
import { explanation } from "../problems";
import type { Problem } from "../protocol";
import { type Known, complete } from "./completion";
import { LANGUAGES } from "./languages";

export class Editor {
  shown?: Document;
  readonly view = new EditorView();
  private readonly states = new WeakMap<Document, EditorState>();
  private problems: Problem[] = [];

  constructor(
    private readonly documents: Documents,
    readonly known: Known,
  ) {}

  show(document: Document | undefined): void {
    if (this.shown) this.states.set(this.shown, this.view.state);
    this.shown = document;
    if (!document) return;
    this.view.setState(this.states.get(document) ?? this.newState(document));
    this.follow();
    this.mark(this.problems);
  }

  /** Takes in a change that was not typed here, as one edit that can be undone. */
  follow(): void {
    const [old, text] = [this.view.state.doc.toString(), this.shown?.text];
    if (text === undefined || text === old) return;
    let [same, sameAtEnd] = [0, 0];
    const shorter = Math.min(old.length, text.length);
    while (same < shorter && old[same] === text[same]) same++;
    while (same + sameAtEnd < shorter && old.at(-1 - sameAtEnd) === text.at(-1 - sameAtEnd)) sameAtEnd++;
    const changes = { from: same, to: old.length - sameAtEnd, insert: text.slice(same, text.length - sameAtEnd) };
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  mark(problems: Problem[]): void {
    this.problems = problems;
    const marks = problems.flatMap((problem): Diagnostic[] => {
      const { place, message, isMistake } = problem;
      if (!place || place.file !== this.shown?.path) return [];
      const [from, to] = [this.within(place.from), this.within(place.to)];
      return [
        { from, to, message, severity: isMistake ? "error" : "warning", renderMessage: () => explanation(problem) },
      ];
    });
    if (this.shown) this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  select(from: number, to: number): void {
    const selection = { anchor: this.within(from), head: this.within(to) };
    this.view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.anchor, { y: "center" }) });
    this.view.focus();
  }

  private within(position: number): number {
    return Math.min(position, this.view.state.doc.length);
  }

  private newState(document: Document): EditorState {
    const language = LANGUAGES[endingOf(document.path)];
    const completion = autocompletion({
      icons: false,
      override: [(context) => complete(context, document.path, this.known)],
    });
    const keys = [{ key: "Tab", run: acceptCompletion }, ...defaultKeymap, ...historyKeymap, ...searchKeymap];
    const extensions = [
      [
        lineNumbers(),
        history(),
        drawSelection(),
        highlightActiveLine(),
        highlightSelectionMatches(),
        bracketMatching(),
      ],
      language ? [language, completion, keymap.of([...keys, indentWithTab])] : keymap.of(keys),
      indentUnit.of("    "),
      EditorView.contentAttributes.of({ "aria-label": `The text of ${document.path}` }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) this.documents.edit(document, update.state.doc.toString());
      }),
    ];
    return EditorState.create({ doc: document.text, extensions });
  }
}
