// Puts the page together, and keeps track of which file is being edited and which is being asked about.

import "./style/base.css";
import "./style/frame.css";
import "./style/editor.css";
import "./style/knobs.css";
import "./style/answers.css";
import "./style/tiles.css";
import type { Desk, View } from "./desk";
import { attempt, toast } from "./dialogs";
import { Documents } from "./documents";
import { fill, h, prose } from "./dom";
import { Editor } from "./editor/editor";
import { Folder } from "./folder";
import { setReportStyle } from "./model/report";
import { ModelView } from "./model/view";
import { endingOf, isSubject, isText, isTiles } from "./paths";
import { problemList } from "./problems";
import type { Example, Problem, Welcome } from "./protocol";
import { SaveBar } from "./saving";
import { messageOf, post } from "./server";
import { Sidebar } from "./sidebar";
import { splitter } from "./splitter";
import { Store } from "./storage";
import { TilesView } from "./tiles/view";

class Studio implements Desk {
  readonly documents: Documents;
  readonly editor: Editor;
  readonly folder: Folder;
  readonly store: Store;
  private readonly sidebar: Sidebar;
  private readonly saveBar: SaveBar;
  private readonly text = h("div.text");
  private readonly problems = h("div.problems", { role: "log", label: "Mistakes and warnings" });
  private readonly knobs = h("div.below");
  private readonly answers = h("section.answers", { label: "Answers" });
  private view?: View;
  private opened = 0;

  constructor(private readonly welcome: Welcome) {
    this.store = new Store(welcome.folder);
    this.documents = new Documents(this.store, new Map(welcome.gallery.flatMap(({ files }) => files)));
    this.folder = new Folder(this.documents);
    this.editor = new Editor(this.documents, { names: [], files: () => this.folder.allFiles() });
    this.sidebar = new Sidebar(this, welcome, (example) => this.openExample(example));
    this.saveBar = new SaveBar(this, () => this.family().flatMap((path) => this.documents.get(path) ?? []));
    this.documents.onChange = (document, isNewText) => {
      if (document === this.editor.shown) this.editor.follow();
      if (isNewText) this.view?.rerun(document.path);
      this.draw();
    };
    this.folder.onListing = () => this.draw();
    this.folder.onInputs = () => this.view?.rerun();

    const panes = h(
      "div.panes",
      null,
      h("div.above", null, this.text, this.problems),
      splitter("down", 0.6),
      this.knobs,
    );
    const rules = h("section.rules", { label: "Rules" }, this.saveBar.element, this.saveBar.notices, panes);
    fill(document.body, this.sidebar.element, h("main", null, rules, splitter("across", 0.43), this.answers));
  }

  async start(): Promise<void> {
    await Promise.all([this.folder.list(), this.documents.loadDrafts()]);
    void this.folder.keepLooking();
    const { gallery } = this.welcome;
    const known = [...this.folder.allFiles(), ...gallery.map(({ files }) => files[0][0])];
    const last = known.find((path) => path === this.store.get("last", "subject"));
    const own =
      location.hash === "#examples" ? [] : this.folder.files.filter((path) => isSubject(path) && isText(path));
    const nearest = own.toSorted((one, other) => one.split("/").length - other.split("/").length);
    // A file that cannot be read must not keep the studio from opening.
    for (const path of [last ?? [], nearest, gallery[0]?.files[0][0] ?? []].flat()) {
      await this.open(path).catch((error: unknown) => toast(messageOf(error), true));
      if (this.view) return;
    }
  }

  /** A table or a map is edited beside the answers that are on show. */
  async open(path: string, question?: Example["question"]): Promise<void> {
    const turn = ++this.opened;
    const document = isText(path) ? await this.documents.load(path) : undefined;
    await Promise.all(this.exampleFiles(path).map((own) => this.documents.load(own)));
    if (turn !== this.opened) return;
    if (isSubject(path) && (path !== this.view?.path || question)) {
      this.view?.close();
      this.folder.watch({});
      this.showProblems([]);
      this.view = isTiles(path)
        ? new TilesView(this, path, this.exampleFiles(path))
        : new ModelView(this, path, question);
      this.store.set("last", "subject", path);
      fill(this.answers, this.view.element);
      fill(this.knobs, this.view.knobs);
    }
    this.editor.show(document);
    const elsewhere = endingOf(path) === "ldtk" ? "LDtk" : "your spreadsheet";
    fill(
      this.text,
      document
        ? this.editor.view.dom
        : h("p.empty", null, `Edit this file in ${elsewhere}. Each time you save it there, the answer here follows.`),
    );
    this.draw();
  }

  save: Desk["save"] = (documents) => this.saveBar.save(documents);

  showProblems(problems: Problem[]): void {
    this.editor.mark(problems);
    fill(this.problems, ...problemList(problems, this.reveal));
  }

  reveal = ({ place }: Problem): void => {
    if (!place || !isText(place.file)) return;
    const show = async () => {
      // A used file is shown without becoming the subject.
      if (this.editor.shown?.path !== place.file) this.editor.show(await this.documents.load(place.file));
      this.editor.select(place.from, place.to);
      this.draw();
    };
    attempt(show());
  };

  private async openExample({ files: [[path, text]], question }: Example): Promise<void> {
    await this.open(path, question);
    if (this.documents.get(path)?.text !== text) toast(`This is your own \`${path}\`, which differs from the example.`);
  }

  private exampleFiles(subject: string): string[] {
    const isInUse = this.documents.get(subject)?.disk.text === null;
    const example = this.welcome.gallery.find(({ files }) => isInUse && files[0][0] === subject);
    return example?.files.map(([path]) => path) ?? [];
  }

  private family(): string[] {
    const { view, editor } = this;
    const own = view ? [view.path, ...view.companions(), ...this.exampleFiles(view.path)] : [];
    return [...new Set([editor.shown?.path ?? [], own].flat())];
  }

  private draw(): void {
    this.sidebar.draw(this.view?.path);
    if (!this.view) return;
    this.saveBar.draw(this.view.path);
    document.title = `${this.view.path} - Minmaxer`;
  }
}

try {
  const welcome = await post<Welcome>("welcome");
  setReportStyle(welcome.style);
  await new Studio(welcome).start();
} catch (error) {
  fill(document.body, h("p.empty", { role: "alert" }, ...prose(messageOf(error))));
}
