// A model's answers. Whatever changes, the question is asked again, and the run before it is cancelled.

import type { Desk, View } from "../desk";
import { attempt } from "../dialogs";
import { type Child, button, fill, h, icon } from "../dom";
import { isText, stemOf } from "../paths";
import { explanation } from "../problems";
import type { Message, Outline, Pair, Problem, Progress, Question, Setting } from "../protocol";
import { Run } from "../server";
import { type Asking, carriedOver, optionsOf, restored, settingsOf } from "./asking";
import { keepCheck, linkTable, writeValues } from "./edits";
import { Knobs } from "./knobs";
import { type Change, QUESTIONS, lack, options, tabs } from "./options";
import { Results } from "./results";

/** Long enough to gather the events of one gesture, and too short to feel. */
const PAUSE_MILLISECONDS = 15;

export class ModelView implements View {
  readonly element: HTMLElement;
  readonly knobs?: HTMLElement;
  private readonly asking: Asking;
  private readonly controls: Knobs;
  private readonly results: Results;
  private readonly tabs = h("div.tabs", { role: "tablist" });
  private readonly options = h("div.options");
  private readonly status = h("div.status", { role: "status" });
  private outline?: Outline;
  private question?: Question;
  private inputs: string[] = [];
  private run?: Run;
  private timer?: number;
  private started = 0;
  /** Of the present run. Undefined until the model has compiled. */
  private warnings?: Problem[];
  private isStopping = false;
  private drawn = "";

  constructor(
    private readonly desk: Desk,
    readonly path: string,
    question?: Asking["question"],
  ) {
    this.asking = { ...restored(desk.store.get("asking", path)), ...(question && { question }) };
    const model = desk.documents.get(path);
    this.results = new Results({
      keep: (line) =>
        model && attempt(keepCheck(desk, model, line).then(() => this.change({ question: "check", bots: [] }))),
      write: (values) => attempt(this.write(values)),
    });
    this.controls = new Knobs(this.asking, {
      tryOut: (setting, value) => this.tryOut(setting, value),
      sweep: (swept, values) => this.change({ question: "sweep", over: [[swept, values]] }),
      reset: () => this.change({ trials: [] }),
      write: () => attempt(this.write([])),
      linkTable: () => model && attempt(linkTable(desk, model)),
    });
    this.knobs = model && this.controls.element;
    const footer = h("footer.bar", null, this.status, this.results.buttons);
    this.element = h("div.view", null, isText(path) && this.tabs, this.options, this.results.element, footer);
    this.rerun();
  }

  /** An unsaved file is not among the inputs that a worker reports, so the tables say which are the model's. */
  companions(): string[] {
    return [...this.inputs, ...(this.outline?.tables.map(({ file }) => file) ?? [])];
  }

  rerun(): void {
    this.close();
    this.results.outdate();
    this.element.ariaBusy = "true";
    this.timer = setTimeout(() => this.ask(), PAUSE_MILLISECONDS);
  }

  close(): void {
    this.run?.cancel();
    clearTimeout(this.timer);
  }

  private change: Change = (change) => {
    if (change.question)
      Object.assign(
        this.asking,
        carriedOver(this.asking, this.question, change.question === "auto" ? this.outline?.fitting : change.question),
      );
    Object.assign(this.asking, change);
    this.desk.store.set("asking", this.path, this.asking);
    if (this.asking.question !== "auto") this.question = this.asking.question;
    this.controls.update();
    this.drawOptions();
    this.rerun();
  };

  private tryOut({ path, value: own }: Setting, value: string | undefined): void {
    const others = this.asking.trials.filter(([tried]) => tried !== path);
    this.change({ trials: value === undefined ? others : [...others, [path, value, own]] });
  }

  /** What is on trial goes in too, since the values were found with it. */
  private async write(values: Pair[]): Promise<void> {
    const set = [...this.asking.trials.map(([path, value]): Pair => [path, value]), ...values];
    if (await writeValues(this.desk, this.path, set))
      this.change({ trials: [], ...(values.length > 0 && { question: "auto" }) });
  }

  private ask(): void {
    [this.started, this.warnings, this.isStopping] = [performance.now(), undefined, false];
    const job = {
      ...optionsOf(this.asking, this.outline?.players ?? 1),
      file: this.path,
      unsaved: this.desk.documents.unsaved(this.path),
    };
    this.run = new Run(job, (message) => this.hear(message));
    this.showWorking("Reading the rules");
  }

  private hear(message: Message): void {
    const { desk, results, run } = this;
    switch (message.type) {
      case "inputs":
        this.inputs = Object.keys(message.stamps);
        desk.folder.watch(message.stamps);
        break;
      case "outline":
        this.warnings = message.problems;
        desk.showProblems(message.problems);
        this.takeOutline(message.outline);
        break;
      case "started":
        [this.question, this.warnings] = [message.question, this.warnings ?? []];
        results.start(message.question);
        this.drawOptions();
        this.showWorking(QUESTIONS[message.question].doing);
        break;
      case "progress":
        if (this.question && !this.isStopping) this.showWorking(progressText(this.question, message));
        break;
      case "prompt":
        this.showSettled("Your turn");
        results.seat.ask(message, (reply) => {
          run?.reply(reply);
          this.showWorking(QUESTIONS.seat.doing);
        });
        break;
      case "preview":
        results.show(message, false);
        break;
      case "answer":
        if (this.question === "seat")
          results.seat.end(message.plays[0], () => this.change({ seed: this.asking.seed + 1 }));
        results.show(message, true);
        desk.showProblems(message.problems);
        this.showSettled(
          this.question === "seat" ? "" : `${this.isStopping ? "Stopped after" : "Answered in"} ${this.elapsed()}`,
        );
        break;
      case "document":
        results.offerFile(`${stemOf(this.path)}-${this.question ?? "report"}.html`, message.html);
        break;
      case "checks":
        results.offerChecks(message.checks);
        break;
      case "failure":
        this.fail(message);
        break;
      default:
    }
  }

  /** A trial ends when the model's own value is edited, which it would otherwise hide. */
  private takeOutline(outline: Outline): void {
    const isSeatedWrongly = outline.players !== (this.outline?.players ?? 1) && this.asking.question === "seat";
    this.outline = outline;
    this.desk.editor.known.names = outline.names;
    this.controls.draw(outline);
    const own = new Map(settingsOf(outline).map(({ path, value }) => [path, value]));
    const trials = this.asking.trials.filter(([path, , before]) => own.get(path) === before);
    const [why, example] = lack(this.asking.question, outline) ?? [];
    if (trials.length < this.asking.trials.length || isSeatedWrongly) {
      this.change({ trials });
    } else if (why && this.asking.question !== "auto") {
      this.close();
      this.results.start((this.question = this.asking.question));
      this.results.showNote([h("p", null, why), h("pre", null, example)]);
      this.drawOptions();
      this.showSettled("");
    }
  }

  private fail({ problems, plays }: Extract<Message, { type: "failure" }>): void {
    const placed = problems.filter(({ place }) => place);
    this.desk.showProblems(placed.length > 0 ? placed : (this.warnings ?? []));
    // While a line is half typed, the last answer stays.
    if (this.warnings || placed.length === 0 || !this.results.hasAnswer) {
      const mistakes = problems.filter(({ isMistake }) => isMistake).slice(0, 1);
      this.results.showNote([h("h3", null, "No answer"), ...mistakes.map(explanation)], plays);
    }
    this.showSettled(placed[0]?.place ? `There is a mistake on line ${placed[0].place.line}` : "");
  }

  /** The first click asks for the best so far, and the second ends the run whatever it is doing. */
  private readonly stop = button([icon("stop"), "Stop"], () => {
    if (this.isStopping || this.question === "seat") {
      this.close();
      this.showSettled(
        "Stopped",
        button("Ask again", () => this.rerun(), "link"),
      );
    } else {
      this.run?.stop();
      this.isStopping = true;
      this.showWorking("Stopping. Click again to drop the run");
    }
  });

  private showWorking(text: string): void {
    this.element.ariaBusy = "true";
    // The button stays in its place, since it may be under a finger.
    if (!this.stop.isConnected) fill(this.status, h("span.spinner"), this.stop, h("span.words"));
    this.status.lastElementChild?.replaceChildren(text);
    this.results.showWaiting(text);
  }

  private showSettled(text: string, action?: Child): void {
    this.element.ariaBusy = "false";
    this.results.showWaiting();
    fill(this.status, h("span.words", null, text), action);
  }

  private elapsed(): string {
    const milliseconds = performance.now() - this.started;
    return milliseconds < 1000 ? `${milliseconds.toFixed(0)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
  }

  private drawOptions(): void {
    const { question, outline, asking } = this;
    const paths = outline && settingsOf(outline).map(({ path }) => path);
    const shape = outline && [
      outline.fitting,
      outline.players,
      outline.hasChoices,
      outline.measures,
      outline.strategies,
      paths,
    ];
    const state = JSON.stringify([question, { ...asking, trials: [] }, shape, this.desk.folder.files]);
    if (state === this.drawn) return;
    this.drawn = state;
    const focused = this.element.contains(document.activeElement) ? document.activeElement?.ariaLabel : null;
    fill(this.tabs, ...tabs(question, outline, this.change));
    fill(
      this.options,
      ...(question && outline ? options(question, asking, outline, this.desk.folder.files, this.change) : []),
    );
    [...this.options.querySelectorAll<HTMLElement>("input, select")]
      .find(({ ariaLabel }) => ariaLabel === focused)
      ?.focus();
  }
}

function progressText(question: Question, { best, points, games, steps }: Progress): string {
  const brief = new Intl.NumberFormat("en-US", { notation: "compact" });
  const lead = best === null ? QUESTIONS[question].doing : `Best so far: ${best}`;
  if (points) return `${lead}: ${points[0]} of ${points[1]} points`;
  return `${lead} (${games > 0 ? `${brief.format(games)} games` : `${brief.format(steps)} steps`})`;
}
