// Elements are built here from strings as text, so nothing that a model says can become markup.

export type Child = Node | string | null | undefined | false;
type Properties<E> = Partial<Omit<E, "style" | "children">> & { label?: string };

/** `tag` may have classes after it, as in `div.card.wide`. `label` names an element that has no text of its own. */
export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K | `${K}.${string}`,
  properties: Properties<HTMLElementTagNameMap[K]> | null = null,
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name as K);
  const { label, ...rest } = properties ?? {};
  element.classList.add(...classes);
  if (label) element.setAttribute("aria-label", label);
  fill(element, ...children);
  return Object.assign(element, rest);
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
}

const ICONS = {
  sweep: "M2 13h12M3 10l3-1 3-5 4-1",
  pin: "M6 2h4v5l2 3H4l2-3zM8 10v4",
  check: "M3 8.5l3.5 3.5L13 4.5",
  download: "M8 2v8M4.5 7L8 10.5 11.500 7M3 13.500h10",
  steps: "M4 3.500v9l6-4.500zM12.500 3.500v9",
  stop: "M4 4h8v8H4z",
  plus: "M8 3v10M3 8h10",
  table: "M2.500 3.500h11v9h-11zM2.500 6.500h11M6.500 3.500v9",
  undo: "M5.500 3L2.500 6l3 3M2.500 6H10a3.500 3.500 0 010 7H7",
  more: "M4.500 6.500L8 10l3.500-3.500",
  first: "M12 3.500L6.500 8l5.500 4.500M4 3.500v9",
  back: "M10.500 3.500L5 8l5.500 4.500",
  next: "M5.500 3.500L11 8l-5.500 4.500",
  last: "M4 3.500L9.500 8 4 12.500M12 3.500v9",
};

export function icon(name: keyof typeof ICONS): SVGElement {
  const space = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(space, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(space, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

export function button(content: Child[] | string, onclick: () => void, classes = "plain"): HTMLButtonElement {
  return h(`button.${classes}`, { type: "button", onclick }, ...(typeof content === "string" ? [content] : content));
}

export function iconButton(name: keyof typeof ICONS, label: string, onclick: () => void): HTMLButtonElement {
  return h("button.bare", { type: "button", onclick, label, title: label }, icon(name));
}

/** Options are values with their titles. A value that is none of them is shown too, rather than hidden. */
export function select(label: string, options: [string, string][], value: string, pick: (value: string) => void) {
  const all = options.some(([own]) => own === value) ? options : [...options, [value, value] as const];
  const element = h("select", { label }, ...all.map(([own, title]) => h("option", { value: own }, title)));
  element.value = value;
  element.onchange = () => pick(element.value);
  return element;
}

export function field(name: string, ...controls: Child[]): HTMLElement {
  return h("span.field", null, h("span", null, name), ...controls);
}

/** Text in which Minmaxer has put names between backticks. */
export function prose(text: string): Child[] {
  return text.split("`").map((part, at) => (at % 2 ? h("code", null, part) : part));
}

export function download(name: string, html: string): void {
  const href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
