// Colours for HCL and JSON. It only guesses at tokens: the worker is what reads a jobspec.
import { StreamLanguage } from "@codemirror/language";

interface State {
  /** The word that ends the heredoc that is open. */
  heredoc?: string;
  inComment?: boolean;
}

export const hcl = StreamLanguage.define<State>({
  startState: () => ({}),
  token(stream, state) {
    if (state.heredoc) {
      if (stream.string.trim() === state.heredoc) delete state.heredoc;
      stream.skipToEnd();
      return "string";
    }
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.match(/^(#|\/\/).*/)) return "comment";
    if (stream.match(/^<<-?[\w-]+\s*$/)) {
      state.heredoc = stream.current().replace(/^<<-?/, "").trim();
      return "string";
    }
    if (stream.match(/^"(\\.|[^"\\])*"?/)) return stream.match(/^\s*:/, false) ? "propertyName" : "string";
    if (stream.match(/^[\w.-]+/)) {
      if (stream.match(/^\s*=(?!=)/, false)) return "propertyName";
      return stream.match(/^\s*["{]/, false) ? "keyword" : null;
    }
    return /[{}[\](),=:]/.test(stream.next() ?? "") ? "punctuation" : null;
  },
});
