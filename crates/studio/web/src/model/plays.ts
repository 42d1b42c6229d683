// Stepping through a play, and playing a seat.

import { type Child, button, fill, h, iconButton, prose, select } from "../dom";
import type { Play, Prompt, Shown, Step } from "../protocol";

const MOST_LINES = 200;

/** Gives what a click on a cell does, if anything. */
type OnCell = (x: number, y: number) => (() => void) | undefined;

function board(cells: [number, number, string][], onCell?: OnCell): HTMLElement {
  // Only a hexagonal board has cells at 0. Each of its rows is half a cell to the side of the last.
  const isHex = cells.some(([x, y]) => x === 0 && y === 0);
  const column = (x: number, y: number) => 2 * x + (isHex ? y : 0);
  const least = (numbers: number[]) => numbers.reduce((one, other) => Math.min(one, other), Infinity);
  const [left, top] = [least(cells.map(([x, y]) => column(x, y))), least(cells.map(([, y]) => y))];
  const kinds = [...new Set(cells.map(([, , text]) => text))].filter(Boolean).sort();
  const cell = ([x, y, text]: [number, number, string]) => {
    const onclick = onCell?.(x, y) ?? null;
    const color = /^P\d+$/.test(text) ? Number(text.slice(1)) - 1 : kinds.indexOf(text);
    const title = `(${x}, ${y})${text && `: ${text}`}`;
    const element = h(
      `button.cell.${text ? `color${color % 4}` : "blank"}`,
      { onclick, disabled: !onclick, title, label: title },
      text.slice(0, 3),
    );
    element.style.gridArea = `${y - top + 1} / ${column(x, y) - left + 1} / span 1 / span 2`;
    return element;
  };
  return h("div.board", null, ...cells.map(cell));
}

function values(all: Shown[], onCell?: OnCell): HTMLElement {
  const value = ({ name, text, board: cells }: Shown) =>
    h(
      "div.value",
      null,
      h("span.aside", null, name),
      cells?.length && cells.length <= 2500 ? board(cells, onCell) : h("b", null, text),
    );
  return h("div.values", null, ...all.map(value));
}

function story(steps: Step[], first: number): HTMLElement {
  const line = (step: Step) => {
    const [label, text] =
      step.kind === "row"
        ? ["track", step.values.map((own) => `${own.name} ${own.text}`).join(", ")]
        : [step.label, step.text];
    return h(`li.${step.kind}`, null, label !== "" && h("span.aside", null, `${label}: `), text);
  };
  const start = first + Math.max(0, steps.length - MOST_LINES);
  // Its scrolling starts from the end, where the latest step is.
  return h("div.story", null, h("ol", { start, label: "What has happened" }, ...steps.slice(-MOST_LINES).map(line)));
}

export class Stepper {
  readonly element = h("section.card.stepper", { label: "Step through" });
  private readonly slider = h("input", { type: "range", min: "0", value: "1", label: "Step" });
  private readonly count = h("span.aside.count");
  private readonly scene = h("div.scene");
  private play?: Play;

  /** It stays at the same step, so that an edit shows what it does there. */
  show(plays: Play[], picked = 0): void {
    const [play, step] = [plays[picked], this.play ? this.slider.valueAsNumber : 1];
    if (!play) return;
    this.play = play;
    this.slider.max = String(play.steps.length);
    this.slider.oninput = () => this.go(this.slider.valueAsNumber);
    const titles = plays.map(({ title }, at): [string, string] => [String(at), title]);
    const title =
      plays.length > 1
        ? select("Play", titles, String(picked), (at) => this.show(plays, Number(at)))
        : h("h3", null, play.title);
    const buttons = [
      iconButton("first", "To the start", () => this.go(0)),
      iconButton("back", "One step back", () => this.go(this.slider.valueAsNumber - 1)),
      iconButton("next", "One step on", () => this.go(this.slider.valueAsNumber + 1)),
      iconButton("last", "To the end", () => this.go(play.steps.length)),
    ];
    fill(this.element, h("div.row", null, title, ...buttons, this.slider, this.count), this.scene);
    this.go(step);
  }

  private go(wanted: number): void {
    if (!this.play) return;
    const { steps, skipped, length, ending, measures } = this.play;
    this.slider.value = String(wanted);
    const past = steps.slice(0, this.slider.valueAsNumber);
    const tracked = new Map(
      past.flatMap((step) => (step.kind === "row" ? step.values : [])).map((own) => [own.name, own]),
    );
    const isOver = skipped + past.length === length;
    const last =
      past.length === steps.length && h("p", null, isOver ? ending : "The rest is too long to step through.");
    const isUntracked = !isOver && steps.every(({ kind }) => kind !== "row");
    const advice = h("span.aside", null, ...prose("A line such as `track gold` shows its values here, step by step."));
    this.count.textContent = `${skipped + past.length} of ${length}`;
    fill(
      this.scene,
      story(past, skipped + 1),
      h("div.state", null, values([...tracked.values()]), last, isOver && values(measures), isUntracked && advice),
    );
  }
}

export class Seat {
  readonly element = h("section.card.seat", { label: "Your seat" });
  private steps: Step[] = [];

  restart(): void {
    this.steps = [];
    fill(this.element);
  }

  ask(prompt: Prompt, reply: (text: string) => void): void {
    const { decision, options, misread } = prompt;
    if (misread === null) this.steps.push(...prompt.news);
    const take = (text: string) => {
      for (const control of this.element.querySelectorAll("button")) control.disabled = true;
      reply(text);
    };
    const onCell: OnCell = (x, y) => {
      const option = options.find(({ cell }) => cell?.[0] === x && cell[1] === y);
      return option && (() => take(option.reply));
    };
    const buttons = prompt.isAbridged
      ? [typed(prompt, take)]
      : options.map((option) => button(option.text, () => take(option.reply), "option"));
    const question = h("h3", null, `Your turn: choose ${decision}`);
    const slip = misread !== null && h("p.aside", { role: "alert" }, `“${misread}” is not one of the options.`);
    const scene = h("div.scene", null, story(this.steps, 1), h("div.state", null, values(prompt.view, onCell)));
    fill(this.element, question, slip, h("div.row.wrap", null, ...buttons), scene);
  }

  end(play: Play | undefined, again: () => void): void {
    const heading = h(
      "div.row",
      null,
      h("h3", null, play?.ending),
      h("span.gap"),
      button("Play again", again, "primary"),
    );
    fill(
      this.element,
      heading,
      play && h("div.scene", null, story(play.steps, 1), h("div.state", null, values(play.measures))),
    );
  }
}

function typed({ options, decision }: Prompt, take: (text: string) => void): Child {
  const box = h("input.values", {
    label: decision,
    required: true,
    placeholder: options.map(({ text }) => text).join(" to "),
  });
  const form = h("form.row", null, box, h("button.primary", null, "Choose"));
  form.onsubmit = (event) => {
    event.preventDefault();
    take(box.value);
  };
  return form;
}
