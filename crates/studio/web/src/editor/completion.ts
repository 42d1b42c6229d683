// Completion: the model's names as the compiler last saw them, the language's words, and the folder's files.

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { endingOf, isTable, relative } from "../paths";
import type { Pair } from "../protocol";
import { GAME_STATEMENTS, GAME_WORDS, NAME, TILE_WORDS } from "./languages";

export interface Known {
  /** Each with what it is. */
  names: Pair[];
  files: () => string[];
}

export function complete(context: CompletionContext, path: string, known: Known): CompletionResult | null {
  const line = context.state.doc.lineAt(context.pos);
  const before = line.text.slice(0, context.pos - line.from);
  const [, word, begun] = /\b(from|use)\s+"([^"]*)$/.exec(before) ?? [];
  if (begun !== undefined) {
    const fits = (file: string) => (word === "use" ? endingOf(file) === "game" && file !== path : isTable(file));
    const options = known
      .files()
      .filter(fits)
      .map((file) => ({ label: relative(file, path) }));
    return { from: context.pos - begun.length, options };
  }
  const typed = /[\p{L}\p{N}_]*$/u.exec(before)?.[0] ?? "";
  const lead = before.slice(0, before.length - typed.length);
  const isField = /[\p{L}\])]\.$/u.test(lead);
  const isProse = /^[^"]*("[^"]*"[^"]*)*(#|"[^"]*$)/.test(before) || line.text.includes("|");
  const isNewName = /^\s*(var|param|measure|func|enum|table|strategy|record|board|for|rule|tile)\s+$/.test(lead);
  if (isProse || isNewName || /^d?\d/.test(typed) || !(typed.length > 1 || isField || context.explicit)) return null;

  const isGame = endingOf(path) === "game";
  const names = isGame ? known.names.map(([label, what]) => ({ label, detail: what.replaceAll("`", "") })) : [];
  const options = isField ? fields(names, lead) : [...names, ...keywords(isGame, lead), ...wordsIn(context, typed)];
  const unique = new Map(options.toReversed().map((option) => [option.label, option]));
  // A word that is already whole needs no help, and Enter should then end the line.
  return unique.has(typed) && !context.explicit
    ? null
    : { from: context.pos - typed.length, options: [...unique.values()] };
}

function fields(names: Completion[], lead: string): Completion[] {
  const owner = /([\p{L}\p{N}_]+)\.$/u.exec(lead)?.[1] ?? "";
  const own = names.filter(({ detail }) => detail?.endsWith(` of ${owner}`));
  const methods = ["add", "remove", "clear", "push", "pop", "remove_at"].map((label) => ({ label, boost: -1 }));
  return own.length > 0 ? own : [...names.filter(({ detail }) => /^(column|field) of/.test(detail ?? "")), ...methods];
}

function keywords(isGame: boolean, lead: string): Completion[] {
  const ofGames = [...GAME_WORDS, "true", "false", "none", ...(/(^|:)\s*$/.test(lead) ? GAME_STATEMENTS : [])];
  return (isGame ? ofGames : TILE_WORDS).map((label) => ({ label, detail: "keyword" }));
}

/** For local variables, and for names that were added since the model last compiled. */
function wordsIn(context: CompletionContext, typed: string): Completion[] {
  const near = context.state.sliceDoc(Math.max(0, context.pos - 50_000), context.pos + 50_000);
  const all: string[] = near.replace(/#.*|"[^"\n]*"|^.*\|.*$/gm, "").match(new RegExp(NAME, "gu")) ?? [];
  // Once is the word that is being typed.
  if (all.includes(typed)) all.splice(all.indexOf(typed), 1);
  return all.filter((label) => label.length > 2).map((label) => ({ label, boost: -1 }));
}
