// A report of the library's, and a pinned one to compare it with.

import { h } from "../dom";
import type { Figure } from "../protocol";

const style = new CSSStyleSheet();
const fitting = new CSSStyleSheet();
fitting.replaceSync(`
  .report { --paper: inherit; padding: 0; font-family: inherit; font-size: 14px; }
  .report h1 { font-size: 21px; }
  .report h1.long { font-size: 17px; }
  .report h2 { margin-top: 20px; padding-top: 14px; font-size: 16px; }
`);

export function setReportStyle(css: string): void {
  style.replaceSync(css);
}

/** It has a tree of its own, so that its styles and the page's stay apart. */
export class Report {
  readonly element = h("div.page");
  private readonly root = this.element.attachShadow({ mode: "open" });

  constructor() {
    this.root.adoptedStyleSheets = [style, fitting];
  }

  /** What was unfolded stays so. */
  show(body: string): void {
    const folds = () =>
      [...this.root.querySelectorAll("details")].map(
        (fold) => [fold.querySelector("summary")?.textContent, fold] as const,
      );
    const unfolded = folds().flatMap(([title, fold]) => (fold.open ? [title] : []));
    // eslint-disable-next-line no-restricted-properties -- The library has escaped it, and the page runs no inline script.
    this.root.innerHTML = body;
    for (const [title, fold] of folds()) fold.open ||= unfolded.includes(title);
  }
}

const digits = (count: number, signDisplay?: "exceptZero") =>
  new Intl.NumberFormat("en-US", { maximumSignificantDigits: count, signDisplay });

function shown({ number, text, stderr }: Figure): string {
  if (number === null) return text;
  const value = Number.isInteger(number) ? number.toLocaleString("en-US") : digits(6).format(number);
  return stderr ? `${value} ± ${digits(2).format(stderr)}` : value;
}

function change(before: Figure, now: Figure): string {
  if (before.text === now.text) return "same";
  if (before.number === null || now.number === null) return "differs";
  const difference = now.number - before.number;
  const share =
    before.number === 0 ? "" : ` (${digits(3, "exceptZero").format((100 * difference) / Math.abs(before.number))}%)`;
  const isNoise = Math.abs(difference) < 2 * Math.hypot(before.stderr ?? 0, now.stderr ?? 0);
  return digits(6, "exceptZero").format(difference) + (isNoise ? ", within noise" : share);
}

/** Nothing if the two have no figure in common. */
export function comparison(pinned: Figure[], figures: Figure[]): HTMLElement | false {
  const earlier = new Map(pinned.map((figure) => [figure.name, figure]));
  const rows = figures.slice(0, 40).flatMap((now) => {
    const before = earlier.get(now.name);
    if (!before) return [];
    const cells = [shown(before), shown(now), change(before, now)].map((text) => h("td", null, text));
    return h(before.text === now.text ? "tr" : "tr.changed", null, h("th", { scope: "row" }, now.name), ...cells);
  });
  const head = h("tr", null, ...["Measure", "Pinned", "Now", "Change"].map((title) => h("th", null, title)));
  return (
    rows.length > 0 &&
    h("table.comparison", { label: "Pinned and now" }, h("thead", null, head), h("tbody", null, ...rows))
  );
}
