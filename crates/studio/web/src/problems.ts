// Mistakes and warnings, as a list.

import { h, prose } from "./dom";
import { nameOf } from "./paths";
import type { Problem } from "./protocol";

export function explanation({ message, notes, hint }: Problem): HTMLElement {
  const asides = [...notes, ...(hint ? [`Hint: ${hint}`] : [])].map((aside) => h("div.aside", null, ...prose(aside)));
  return h(
    "div.explanation",
    null,
    h("div", null, ...prose(message.charAt(0).toUpperCase() + message.slice(1))),
    ...asides,
  );
}

export function problemList(problems: Problem[], reveal: (problem: Problem) => void): HTMLElement[] {
  return problems.map((problem) => {
    const { place, isMistake } = problem;
    const where = place && h("button.link", { onclick: () => reveal(problem) }, `${nameOf(place.file)}:${place.line}`);
    const kind = h("span.kind", null, isMistake ? "Mistake" : "Warning");
    return h(`div.problem.${isMistake ? "mistake" : "warning"}`, null, kind, explanation(problem), where);
  });
}
