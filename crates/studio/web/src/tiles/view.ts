// Tile rules: a map to paint on, and beside it the proof with its findings.

import type { Desk, View } from "../desk";
import { attempt } from "../dialogs";
import type { Document } from "../documents";
import { button, download, field, fill, h, icon, iconButton, prose, select } from "../dom";
import { endingOf, folderOf, nameOf, stemOf } from "../paths";
import { explanation } from "../problems";
import type { Finding, Job, Message, Problem } from "../protocol";
import { Run } from "../server";
import { BLANK_MAP, Canvas, mapText } from "./canvas";

/** What a worker is told that a finding's map is called. */
const FINDING = "the finding.map";

export class TilesView implements View {
  readonly element: HTMLElement;
  readonly knobs: HTMLElement;
  private readonly canvas = new Canvas(
    () => this.remember(),
    () => this.painted(),
  );
  private readonly tools = h("div.options");
  private readonly proof = h("div.scroll");
  private readonly status = h("div.status", { role: "status" });
  private readonly sheet = button([icon("download"), "Sheet of rules"], () => undefined);
  /** Empty for an LDtk project, which has its own levels. */
  private mapPath = "";
  private map?: Document;
  private finding?: Finding["map"];
  private isometric = false;
  private readonly undoing: [Document, string][] = [];
  private painting?: Run;
  private proving?: Run;
  private isBehind = false;
  private isStroke = false;
  private problems: { map: Problem[]; proof: Problem[] } = { map: [], proof: [] };

  constructor(
    private readonly desk: Desk,
    readonly path: string,
    /** The files that come with the rules, if they are an example. */
    examples: string[],
  ) {
    const footer = h("footer.bar", null, this.status, h("div.actions", null, this.sheet));
    this.element = h("div.view.tiles", null, this.tools, this.canvas.element, footer);
    this.knobs = h(
      "section.knobs.proof",
      { label: "Proof" },
      h("header.bar", null, h("h2", null, "Is there any map that these rules get wrong?")),
      this.proof,
    );
    this.element.onkeydown = (event) => {
      if ((event.ctrlKey || event.metaKey) && event.key === "z") this.undo();
    };
    const [own, maps] = [`${folderOf(path)}${stemOf(path)}.map`, this.maps()];
    const first = [desk.store.get("map", path), ...examples, own].flatMap((wanted) =>
      maps.filter((map) => map === wanted),
    )[0];
    const beside = maps.find((map) => folderOf(map) === folderOf(path) && desk.folder.files.includes(map));
    attempt(this.openMap(endingOf(path) === "ldtk" ? "" : (first ?? beside ?? own)));
    this.prove();
  }

  companions(): string[] {
    return this.map ? [this.map.path] : [];
  }

  rerun(changed?: string): void {
    if (changed !== this.mapPath) this.prove();
    else if (!this.isStroke) this.canvas.suspend();
    this.retile();
  }

  close(): void {
    this.painting?.cancel();
    this.proving?.cancel();
    this.retile = () => undefined;
  }

  private maps(): string[] {
    return this.desk.folder.allFiles().filter((file) => ["map", "tmx"].includes(endingOf(file)));
  }

  private async openMap(path: string): Promise<void> {
    const map = endingOf(path) === "map" ? await this.desk.documents.load(path, BLANK_MAP) : undefined;
    [this.mapPath, this.map] = [path, map];
    this.desk.store.set("map", this.path, path);
    this.showFinding(null);
  }

  private newMapPath(stem: string): string {
    const name = (number: number) => `${folderOf(this.path)}${stem}-${number}.map`;
    let number = 1;
    while (this.maps().includes(name(number))) number++;
    return name(number);
  }

  private showFinding(map: Finding["map"]): void {
    this.finding = map;
    this.canvas.suspend();
    this.drawTools();
    this.retile();
  }

  private remember(): void {
    if (this.map && !this.finding) this.undoing.push([this.map, this.map.text]);
  }

  private undo(): void {
    const [map, text] = this.undoing.pop() ?? [];
    if (map && text !== undefined) this.desk.documents.edit(map, text);
  }

  private painted(): void {
    const text = mapText(this.canvas.layers, this.finding ? "" : (this.map?.text ?? ""));
    if (this.finding) {
      // Once it is painted on, it is the user's work, and is kept like any other map.
      const path = this.newMapPath("finding");
      this.canvas.suspend();
      attempt(
        this.desk.documents
          .load(path, this.finding.text)
          .then((map) => this.desk.documents.edit(map, text))
          .then(() => this.openMap(path)),
      );
    } else if (this.map) {
      this.isStroke = true;
      this.desk.documents.edit(this.map, text);
      this.isStroke = false;
    }
  }

  private job(question: "paint" | "prove"): Job {
    return { question, file: this.path, unsaved: this.desk.documents.unsaved(this.path) };
  }

  /** A run is left to finish, so that a long stroke shows as it is drawn. */
  private retile = (): void => {
    this.isBehind = this.painting !== undefined;
    if (this.isBehind) return;
    const [job, { finding, isometric }] = [this.job("paint"), this];
    if (finding) job.unsaved[FINDING] = finding.text;
    this.element.ariaBusy = "true";
    this.painting = new Run(
      { ...job, map: finding ? FINDING : this.mapPath, seed: finding?.seed ?? undefined, isometric },
      (message) => {
        if (message.type === "inputs") this.desk.folder.watch(message.stamps);
        if (message.type === "map") this.canvas.showPicture(message.svg);
        if (message.type === "map" && !this.isBehind) {
          const canPaint = !isometric && message.layers.length > 0 && Boolean(finding ?? this.map);
          this.canvas.showLayers(message.layers, canPaint, isometric ? undefined : finding?.cell);
          const why = isometric
            ? "Switch to the view from above to paint."
            : this.mapPath === ""
              ? "The project's first level."
              : "To paint, use a .map file of up to 128 by 128 cells.";
          fill(
            this.status,
            h(
              "span.words",
              null,
              canPaint ? "Drag to paint. Start on a painted cell, or use the right button, to erase." : why,
            ),
          );
        }
        if (message.type === "map" || message.type === "failure") {
          this.canvas.element.classList.toggle("stale", message.type === "failure");
          this.showProblems({ map: message.problems });
        }
        if (message.type !== "done") return;
        [this.painting, this.element.ariaBusy] = [undefined, "false"];
        if (this.isBehind) this.retile();
      },
    );
  };

  private prove(): void {
    this.proving?.cancel();
    this.sheet.disabled = true;
    this.proof.classList.add("stale");
    if (!this.proof.hasChildNodes()) fill(this.proof, h("p.aside", null, "Proving…"));
    this.proving = new Run(this.job("prove"), (message) => {
      if (message.type === "proof") this.showProof(message);
      if (message.type === "failure") {
        fill(
          this.proof,
          h("p.aside", null, "There is no proof yet."),
          ...message.problems.filter(({ place }) => !place).map(explanation),
        );
        this.showProblems({ proof: [] });
      }
      if (message.type === "document")
        Object.assign(this.sheet, {
          disabled: false,
          onclick: () => download(`${stemOf(this.path)}.html`, message.html),
        });
      if (message.type === "proof" || message.type === "failure") this.proof.classList.remove("stale");
    });
  }

  private showProof({ status, summary, findings }: Extract<Message, { type: "proof" }>): void {
    const [verdict = "", ...rest] = summary.replaceAll("\n  ", " ").trim().split("\n");
    // An LDtk project tiles only its own levels, so its findings have their maps as text.
    const isProject = endingOf(this.path) === "ldtk";
    const item = ({ kind, problem, map }: Finding) => {
      const onclick = () => {
        if (map && !isProject) this.showFinding(map);
        this.desk.reveal(problem);
      };
      return h(
        "button.finding",
        { onclick },
        h("span.kind", null, kind.replace("_", " ")),
        explanation({ ...problem, notes: problem.notes.map((note) => note.replace("the map below", "its map")) }),
        map && (isProject ? h("pre", null, map.text) : h("span.link", null, "Show its map")),
      );
    };
    fill(
      this.proof,
      h(`p.verdict.${status}`, null, verdict),
      ...findings.map(item),
      ...rest.map((line) => h("p.aside", null, ...prose(line))),
    );
    this.showProblems({ proof: findings.map(({ problem }) => problem) });
  }

  /** Findings are marked in the text, and listed only with the proof. */
  private showProblems(change: Partial<typeof this.problems>): void {
    const { map, proof } = Object.assign(this.problems, change);
    this.desk.showProblems(map);
    this.desk.editor.mark([...map, ...proof]);
  }

  private drawTools(): void {
    const maps = this.maps().map((map): [string, string] => [map, nameOf(map)]);
    const all: [string, string][] = [
      ...maps,
      ...(this.finding ? [[FINDING, "A finding's map"] as [string, string]] : []),
      ["", "A new map…"],
    ];
    const menu = select("Map", all, this.finding ? FINDING : this.mapPath, (map) =>
      attempt(this.openMap(map || this.newMapPath("map"))),
    );
    const slant = button("Isometric", () => {
      this.isometric = !this.isometric;
      this.showFinding(this.finding ?? null);
    });
    slant.ariaPressed = String(this.isometric);
    const undo = iconButton("undo", "Undo the last stroke", () => this.undo());
    fill(
      this.tools,
      ...(this.mapPath === "" ? [] : [field("Map", menu), this.canvas.palette, h("span.gap"), undo, slant]),
    );
  }
}
