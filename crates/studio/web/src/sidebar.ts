// The gallery of questions, and the folder's files.

import { attempt, dialog, toast } from "./dialogs";
import type { Desk } from "./desk";
import { fill, h, iconButton } from "./dom";
import { endingOf, folderOf, isSubject, isText, nameOf } from "./paths";
import type { Example, Welcome } from "./protocol";

const MOST_LISTED = 500;
const STARTS: Partial<Record<string, string>> = {
  game: "param bonus = 2\n\nmeasure damage = 2d6 + bonus\n",
  tiles:
    "layer road\nport street look road\n\ntile straight  street - street -\n\nrule straight:\n    ? # ?\n    . @ .  -> straight\n    ? # ?\n",
};

export class Sidebar {
  readonly element: HTMLElement;
  private readonly files = h("div.list");
  private readonly gallery = h("div.list");
  private drawn = "";

  constructor(
    private readonly desk: Desk,
    private readonly welcome: Welcome,
    private readonly openExample: (example: Example) => Promise<void>,
  ) {
    const name = welcome.folder.split(/[\\/]/).findLast(Boolean) ?? welcome.folder;
    const brand = h(
      "div.brand",
      { title: `Minmaxer ${welcome.version}` },
      h("img", { src: "icon.svg", alt: "" }),
      "Minmaxer",
    );
    const add = iconButton("plus", "New file", () => attempt(this.newFile()));
    const files = h(
      "section.files",
      { label: "Files" },
      h("h2", null, h("span", { title: welcome.folder }, `Files in ${name}`), add),
      this.files,
    );
    const gallery = h("section.gallery", { label: "Examples" }, h("h2", null, "Start from a question"), this.gallery);
    this.element = h("nav.sidebar", null, brand, gallery, files);
  }

  draw(subject: string | undefined): void {
    const { documents, folder, editor } = this.desk;
    const current = editor.shown?.path ?? subject;
    const isEdited = (path: string) => documents.all().some((own) => own.path === path && documents.isEdited(own));
    const isListed = (path: string) =>
      (isSubject(path) || isText(path)) && (folder.files.includes(path) || isEdited(path));
    const isBeside = (path: string) =>
      this.welcome.gallery.some(({ files }) => files[0][0] === subject && files.some(([own]) => own === path));
    const paths = folder.allFiles().filter((path) => path === current || isBeside(path) || isListed(path));
    const state = JSON.stringify([subject, current, paths, paths.filter(isEdited)]);
    if (state === this.drawn) return;
    this.drawn = state;

    const file = (path: string) => {
      const mark = isEdited(path) && h("span.dot", { title: "Unsaved", role: "img", label: "unsaved" });
      const name = h("span.name", null, h("span.aside", null, folderOf(path)), nameOf(path));
      const onclick = () => attempt(this.desk.open(path));
      return h("button.item", { onclick, title: path, ariaCurrent: String(path === current) }, name, mark);
    };
    const more =
      paths.length > MOST_LISTED && h("p.aside", null, `and ${paths.length - MOST_LISTED} more; open a smaller folder`);
    fill(this.files, ...paths.slice(0, MOST_LISTED).map(file), more);
    const example = (own: Example) => {
      const onclick = () => attempt(this.openExample(own));
      return h("button.item", { onclick, ariaCurrent: String(own.files[0][0] === subject) }, own.title);
    };
    fill(this.gallery, ...this.welcome.gallery.map(example));
  }

  private async newFile(): Promise<void> {
    const input = h("input.wide", { label: "Name", placeholder: "combat.game", required: true, autofocus: true });
    const help = h("p.aside", null, "End it in .game for rules, or .tiles for tile rules.");
    if (!(await dialog("New file", [input, help], ["Create"]))) return;
    const name = input.value.trim().replaceAll("\\", "/");
    const path = isText(name) ? name : `${name}.game`;
    const { documents } = this.desk;
    const document = await documents.load(path, "");
    if (document.disk.text === null && document.text === "") documents.edit(document, STARTS[endingOf(path)] ?? "");
    else toast(`There is already a \`${path}\`. This is it.`);
    await this.desk.open(path);
  }
}
