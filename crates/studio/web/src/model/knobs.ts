// Parameters as sliders and tables as grids. What is set here is on trial, like `--set`, until it is written in.

import { type Child, button, fill, h, icon, iconButton, select } from "../dom";
import type { Outline, Setting, Table } from "../protocol";
import { type Asking, membersOf } from "./asking";
import { type Scale, inUnit, isNumber, scaleOf, sweepValues, tidy } from "./numbers";

export interface KnobActions {
  /** Undefined ends the trial. */
  tryOut: (setting: Setting, value: string | undefined) => void;
  sweep: (path: string, values: string) => void;
  reset: () => void;
  write: () => void;
  linkTable: () => void;
}

export class Knobs {
  readonly element: HTMLElement;
  private readonly bar = h("header.bar");
  private readonly body = h("div.scroll");
  /** Each brings one control up to date. They are not made again while one is being dragged. */
  private updates: (() => void)[] = [];
  private drawn = "";

  constructor(
    private readonly asking: Asking,
    private readonly actions: KnobActions,
  ) {
    this.element = h("section.knobs", { label: "Numbers" }, this.bar, this.body);
    this.update();
  }

  draw(outline: Outline): void {
    const state = JSON.stringify([
      outline.parameters,
      outline.tables,
      outline.names.filter(([, what]) => what.startsWith("member")),
    ]);
    if (state !== this.drawn) {
      [this.drawn, this.updates] = [state, []];
      const parameters = outline.parameters.map((setting) => this.parameter(setting, outline));
      const isEmpty = parameters.length + outline.tables.length === 0;
      const advice = ["Write ", h("code", null, "param bonus = 2"), " for a slider here, or link a table for a grid."];
      const tables = outline.tables.map((table) => this.table(table, outline));
      fill(this.body, isEmpty ? h("p.aside", null, ...advice) : h("div.parameters", null, ...parameters), ...tables);
      this.element.classList.toggle("none", isEmpty);
    }
    this.update();
  }

  update(): void {
    const { reset, write, linkTable } = this.actions;
    const count = this.asking.trials.length;
    for (const update of this.updates) update();
    // Leaving a box sets its value, which must not take away the button that is being clicked.
    if (this.bar.dataset.count === String(count)) return;
    this.bar.dataset.count = String(count);
    const trials = [
      h("span.trying", null, `${count} on trial`),
      h("span.gap"),
      button("Reset", reset),
      button("Write into the model", write, "primary"),
    ];
    const link = [h("span.gap"), button([icon("table"), "Link a table"], linkTable)];
    fill(this.bar, h("h2", null, "Numbers"), ...(count > 0 ? trials : link));
  }

  private parameter(setting: Setting, outline: Outline): HTMLElement {
    const scale = scaleOf(setting);
    const name = h("span.name", { title: setting.path }, setting.path);
    const slider = isNumber(setting) ? this.slider(setting, scale) : h("span");
    const control = this.control(setting, scale, outline);
    return this.marked(h("div.parameter", null, name, slider, control, this.sweeper(setting, scale, outline)), setting);
  }

  private table({ name, file, columns, rows, length }: Table, outline: Outline): HTMLElement {
    const percents = columns.map((_, at) => rows.some(({ cells }) => cells[at]?.written.endsWith("%")));
    const cell = (setting: Setting, at: number) => {
      const scale = scaleOf(setting, percents[at]);
      const sweeper = isNumber(setting) && this.sweeper(setting, scale, outline);
      return this.marked(h("td", null, this.control(setting, scale, outline), sweeper), setting);
    };
    const head = h("tr", null, h("th", { title: file }, name), ...columns.map((column) => h("th", null, column)));
    const body = rows.map(({ title, cells }) =>
      h("tr", null, h("th", { scope: "row", title }, title), ...cells.map(cell)),
    );
    const rest = length > rows.length && h("p.aside", null, `These are the first ${rows.length} of ${length} rows.`);
    return h("div.grid", null, h("table", { label: name }, h("thead", null, head), h("tbody", null, ...body)), rest);
  }

  private slider(setting: Setting, scale: Scale): HTMLElement {
    const slider = h("input", { type: "range", label: `${setting.path} slider`, step: String(scale.step) });
    slider.oninput = () => this.set(setting, scale, slider.value + scale.unit);
    this.updates.push(() => {
      const value = inUnit(this.trial(setting) ?? setting.value, scale);
      if (Number.isNaN(value)) return;
      // A typed value may lie beyond the ends, which then stay where it has moved them.
      Object.assign(scale, { least: Math.min(scale.least, value), most: Math.max(scale.most, value) });
      Object.assign(slider, { min: String(scale.least), max: String(scale.most), value: String(value) });
    });
    return slider;
  }

  private control(setting: Setting, scale: Scale, outline: Outline): Child {
    const [label, members] = [setting.path, setting.kind === "member" ? membersOf(setting, outline) : []];
    const now = () => this.trial(setting) ?? setting.value;
    if (setting.kind === "truth") {
      const box = h("input", { type: "checkbox", label });
      box.onchange = () => this.set(setting, scale, String(box.checked));
      this.updates.push(() => (box.checked = now() === "true"));
      return box;
    }
    if (members.length > 0 && members.length <= 50) {
      const menu = select(
        label,
        members.map((member) => [member, member]),
        setting.value,
        (member) => this.set(setting, scale, member),
      );
      this.updates.push(() => (menu.value = now()));
      return menu;
    }
    const box = h("input.number", { label, spellcheck: false, size: 1 });
    const own = setting.written === "" ? "" : scale.unit ? `${scale.value}%` : setting.value;
    // A bare number in a box of percentages is one too.
    box.onchange = () => this.set(setting, scale, box.value.trim() + (/\d$/.test(box.value.trim()) ? scale.unit : ""));
    box.onkeydown = (event) => {
      const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!direction || !isNumber(setting)) return;
      event.preventDefault();
      this.set(setting, scale, `${tidy((inUnit(now(), scale) || 0) + direction * scale.step)}${scale.unit}`);
    };
    let shown: string | undefined;
    this.updates.push(() => {
      const value = this.trial(setting) ?? own;
      if (value !== shown || document.activeElement !== box) box.value = shown = value;
    });
    return box;
  }

  private sweeper(setting: Setting, scale: Scale, outline: Outline): HTMLElement {
    const sweep = () => this.actions.sweep(setting.path, sweepValues(setting, scale, membersOf(setting, outline)));
    return iconButton("sweep", `Sweep ${setting.path}`, sweep);
  }

  private marked(element: HTMLElement, setting: Setting): HTMLElement {
    this.updates.push(() => element.classList.toggle("tried", this.trial(setting) !== undefined));
    return element;
  }

  private trial({ path }: Setting): string | undefined {
    return this.asking.trials.find(([own]) => own === path)?.[1];
  }

  private set(setting: Setting, scale: Scale, value: string): void {
    const isOwn = value === "" || value === setting.value || inUnit(value, scale) === scale.value;
    this.actions.tryOut(setting, isOwn ? undefined : value);
  }
}
