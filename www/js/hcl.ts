// Syntax highlighting for HCL and JSON. It only guesses at the tokens, because the real parser is in the worker.
import { StreamLanguage } from "@codemirror/language";

interface State {
  /** The word that ends the heredoc that is open. */
  heredoc?: string;
  inComment?: boolean;
}

const BLOCK_COMMENT_END = /^.*?\*\//;
const LINE_COMMENT = /^(#|\/\/).*/;
const HEREDOC_START = /^<<-?[\w-]+\s*$/;
const STRING = /^"(\\.|[^"\\])*"?/;
const WORD = /^[\w.-]+/;
const PUNCTUATION = /[{}[\](),=:]/;
/** What follows a string or a word says whether it is a key, or the name of a block. */
const AFTER_JSON_KEY = /^\s*:/;
const AFTER_HCL_KEY = /^\s*=(?!=)/;
const AFTER_BLOCK_NAME = /^\s*["{]/;

export const hcl = StreamLanguage.define<State>({
  startState: () => ({}),
  token(stream, state) {
    if (state.heredoc) {
      if (stream.string.trim() === state.heredoc) delete state.heredoc;
      stream.skipToEnd();
      return "string";
    }
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(BLOCK_COMMENT_END);
      if (state.inComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.match(LINE_COMMENT)) return "comment";
    if (stream.match(HEREDOC_START)) {
      state.heredoc = stream.current().replace(/^<<-?/, "").trim();
      return "string";
    }
    const isNext = (pattern: RegExp) => stream.match(pattern, false);
    if (stream.match(STRING)) return isNext(AFTER_JSON_KEY) ? "propertyName" : "string";
    if (stream.match(WORD)) {
      if (isNext(AFTER_HCL_KEY)) return "propertyName";
      return isNext(AFTER_BLOCK_NAME) ? "keyword" : null;
    }
    return PUNCTUATION.test(stream.next() ?? "") ? "punctuation" : null;
  },
});
