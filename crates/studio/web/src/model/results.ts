// The answer on show, with all that can be done to it: step through it, keep it, pin it and download it.

import { type Child, button, download, fill, h, icon, iconButton } from "../dom";
import type { Answer, Pair, Play, Question } from "../protocol";
import { QUESTIONS } from "./options";
import { Seat, Stepper } from "./plays";
import { Report, comparison } from "./report";

export interface ResultActions {
  keep: (line: string) => void;
  write: (values: Pair[]) => void;
}

export class Results {
  readonly element: HTMLElement;
  readonly buttons = h("div.actions");
  readonly seat = new Seat();
  private readonly stepper = new Stepper();
  private readonly report = new Report();
  private readonly pinnedReport = new Report();
  private readonly lead = h("div.lead");
  private readonly waiting = h("div.waiting");
  private readonly pinnedSide = h("div.pinned");
  private answer?: Answer;
  private pinned?: Answer;
  private plays: Play[] = [];
  private question?: Question;
  private note: Child[] = [];
  /** These come just after the answer, and only for one that is up to date. */
  private file?: Pair;
  private checks: Pair[] = [];
  private isFinal = false;
  private isStepping = false;

  constructor(private readonly actions: ResultActions) {
    this.element = h(
      "div.results.scroll",
      null,
      this.waiting,
      this.lead,
      h("div.pages", null, this.report.element, this.pinnedSide),
    );
    this.draw();
  }

  get hasAnswer(): boolean {
    return this.answer !== undefined;
  }

  /** The model has changed. The old answer stays to look at, until there is a new one. */
  outdate(): void {
    [this.file, this.checks, this.isFinal] = [undefined, [], false];
    this.element.classList.add("stale");
    this.drawButtons();
  }

  /** An answer to another question would only mislead. */
  start(question: Question): void {
    if (question === "seat") this.seat.restart();
    if (question === this.question && question !== "seat") return;
    [this.question, this.isStepping] = [question, question === "run"];
    this.element.scrollTop = 0;
    this.showNote([]);
  }

  show(answer: Answer, isFinal: boolean): void {
    [this.answer, this.plays, this.note, this.isFinal] = [answer, answer.plays, [], isFinal];
    this.report.show(answer.body);
    this.draw();
  }

  /** In place of an answer. */
  showNote(note: Child[], plays: Play[] = []): void {
    [this.answer, this.plays, this.note] = [undefined, plays, note];
    this.report.show("");
    this.draw();
  }

  /** Fills the pane until there is something else to look at. Undefined once nothing is running. */
  showWaiting(text?: string): void {
    const isBlank = !this.answer && this.note.length === 0 && this.question !== "seat";
    const asks = this.question && h("h3", null, QUESTIONS[this.question].asks);
    fill(this.waiting, ...(isBlank && text !== undefined ? [asks, text] : []));
  }

  offerFile(name: string, html: string): void {
    this.file = [name, html];
    this.drawButtons();
  }

  offerChecks(checks: Pair[]): void {
    this.checks = checks;
    this.drawButtons();
  }

  private draw(): void {
    const { answer, pinned, plays } = this;
    this.showWaiting();
    this.element.classList.remove("stale");
    this.element.classList.toggle("comparing", pinned !== undefined);
    this.stepper.show(plays);
    const values = this.isFinal ? (answer?.recommended ?? []) : [];
    const offer = `Tuning recommends ${values.length === 1 ? "one change" : `${values.length} changes`}.`;
    const review = button("Review and apply", () => this.actions.write(values), "primary");
    const isStepping = plays.length > 0 && (this.isStepping || !answer);
    fill(
      this.lead,
      this.note.length > 0 && h("div.card.note", null, ...this.note),
      this.question === "seat" && this.note.length === 0 && this.seat.element,
      values.length > 0 && h("div.card.row", null, h("b", null, offer), h("span.gap"), review),
      isStepping && this.stepper.element,
      answer && pinned && answer !== pinned && comparison(pinned.figures, answer.figures),
    );
    const heading = h("h3", null, icon("pin"), answer === pinned ? "Pinned. Change something, and compare" : "Pinned");
    fill(this.pinnedSide, pinned && heading, pinned && this.pinnedReport.element);
    this.drawButtons();
  }

  private drawButtons(): void {
    const { answer, pinned, file, checks } = this;
    const action = (name: Parameters<typeof icon>[0], text: string, isReady: boolean, click: () => void, title = "") =>
      Object.assign(button([icon(name), text], click), { disabled: !isReady, title });
    const step = action("steps", "Step through", this.plays.length > 0 && answer !== undefined, () => {
      this.isStepping = !this.isStepping;
      this.element.scrollTop = 0;
      this.draw();
    });
    step.ariaPressed = String(this.isStepping);
    const keep = action(
      "check",
      "Keep as a check",
      checks.length > 0,
      () => this.actions.keep(checks[0]?.[1] ?? ""),
      checks[0]?.[1],
    );
    const menu = h(
      "div.menu",
      { popover: "auto" },
      ...checks.map(([name, line]) => button(name, () => this.actions.keep(line), "item")),
    );
    const more = iconButton("more", "Other checks to keep", () => {
      const { right, top } = more.getBoundingClientRect();
      Object.assign(menu.style, { right: `${innerWidth - right}px`, bottom: `${innerHeight - top + 6}px` });
      menu.showPopover();
    });
    const pin = action(
      "pin",
      pinned ? "Unpin" : "Pin",
      pinned !== undefined || (this.isFinal && answer !== undefined),
      () => {
        this.pinned = pinned ? undefined : answer;
        this.pinnedReport.show(this.pinned?.body ?? "");
        this.draw();
      },
      "Keep this result beside the next",
    );
    const save = action(
      "download",
      "Report",
      file !== undefined,
      () => file && download(...file),
      "Download the report as one page",
    );
    save.ariaLabel = "Download the report";
    more.disabled = checks.length < 2;
    fill(this.buttons, step, h("span.split", null, keep, more, menu), pin, save);
  }
}
