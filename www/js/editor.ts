// The editor of scenarios, jobspecs and manifests. The page fetches it on first use, and owns its text.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, type ChangeSpec, type Line, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { StyleModule } from "style-mod";
import { hcl } from "./hcl";

/** A problem and its place. Both numbers count from 1, and columns count code points. Column 0 is the whole line. */
interface Mark {
  line: number;
  column: number;
  severity: "error" | "warning";
  message: string;
}

interface Setup {
  label: string;
  syntax: "yaml" | "hcl";
  placeholder: string;
}

// CodeMirror gives a document its styles in a <style>, which the page's policy forbids. A root without a head, as a
// shadow root is, gets a constructed sheet. This one passes it on to the document.
const { mount } = StyleModule;
const headless = {
  ownerDocument: document,
  get adoptedStyleSheets() {
    return document.adoptedStyleSheets;
  },
  set adoptedStyleSheets(sheets) {
    document.adoptedStyleSheets = sheets;
  },
};
StyleModule.mount = (_, modules) => mount(headless as ShadowRoot, modules);

/** Left to type over a selection itself, Chromium copies its look into `style` attributes, which are forbidden too. */
const typingOver = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || data === null || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

/** Marks a change that came from the page, which need not be told of it. */
const fromPage = Annotation.define<boolean>();

const highlighting = HighlightStyle.define([
  { tag: tags.propertyName, class: "token-key" },
  { tag: tags.keyword, class: "token-block" },
  { tag: tags.string, class: "token-string" },
  { tag: tags.comment, class: "token-comment" },
  { tag: [tags.punctuation, tags.bracket], class: "token-punctuation" },
]);

export class Editor {
  readonly #view: EditorView;

  constructor(parent: Element, setup: Setup, onChange: (text: string) => void) {
    this.#view = new EditorView({
      parent,
      extensions: [
        lineNumbers(),
        highlightActiveLine(),
        history(),
        typingOver,
        indentOnInput(),
        bracketMatching(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        setup.syntax === "hcl" ? hcl : yaml(),
        placeholder(setup.placeholder),
        syntaxHighlighting(highlighting),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": setup.label, tabindex: "0" }),
        EditorView.updateListener.of((update) => {
          if (update.transactions.some((each) => each.docChanged && !each.annotation(fromPage))) {
            onChange(update.state.doc.toString());
          }
        }),
      ],
    });
  }

  show(text: string, marks: Mark[]): void {
    const [before, after] = [this.#view.state.doc.toString(), text.replace(/\r\n?/g, "\n")];
    if (before !== after) {
      const annotations = [fromPage.of(true), Transaction.addToHistory.of(false)];
      this.#view.dispatch({ changes: changesAround(this.#cursorLine(), before, after), annotations });
    }
    const diagnostics = marks.map((mark) => this.#underline(mark));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  reveal(line: number, column: number): void {
    this.#view.dispatch({ selection: { anchor: this.#offset(line, column) }, scrollIntoView: true });
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }

  #cursorLine(): Line {
    const { doc, selection } = this.#view.state;
    return doc.lineAt(selection.main.head);
  }

  #offset(number: number, column: number): number {
    const { doc } = this.#view.state;
    const line = doc.line(Math.max(1, Math.min(number, doc.lines)));
    if (column === 0) return line.to - line.text.trimStart().length;
    return line.from + [...line.text].slice(0, Math.max(0, column - 1)).join("").length;
  }

  #underline({ line, column, severity, message }: Mark): Diagnostic {
    const { doc } = this.#view.state;
    const from = this.#offset(line, column);
    if (column === 0) return { from, to: doc.lineAt(from).to, severity, message };
    const word = /^.?[^\s,:\]}]*/u.exec(doc.sliceString(from, doc.lineAt(from).to));
    return { from, to: from + (word?.[0].length ?? 0), severity, message };
  }
}

/** The changes above and below a line that is still there, so that the cursor on it and the scroll position stay. */
function changesAround(line: Line, before: string, after: string): ChangeSpec {
  const at = after.indexOf(line.text);
  if (at < 0 || at !== after.lastIndexOf(line.text)) return difference(before, after, 0);
  return [
    difference(before.slice(0, line.from), after.slice(0, at), 0),
    difference(before.slice(line.to), after.slice(at + line.length), line.to),
  ];
}

/** The one span that differs, in a part of the text that begins at `offset`. */
function difference(before: string, after: string, offset: number): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: offset + start, to: offset + before.length - end, insert: after.slice(start, after.length - end) };
}
