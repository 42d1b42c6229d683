// The bar above the editor: which file it is, saving it, and what to do when it has changed on disk.

import type { Desk } from "./desk";
import { attempt, dialog } from "./dialogs";
import type { Document } from "./documents";
import { type Child, button, fill, h, iconButton, prose } from "./dom";

export class SaveBar {
  readonly element = h("header.bar");
  readonly notices = h("div.notices");
  private drawn = "";

  constructor(
    private readonly desk: Desk,
    /** What Save saves. */
    private readonly family: () => Document[],
  ) {
    addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
      event.preventDefault();
      attempt(this.save(family()));
    });
    addEventListener("beforeunload", (event) => {
      if (desk.documents.unkept.size > 0) event.preventDefault();
    });
  }

  async save(all: Document[]): Promise<void> {
    for (const document of all.filter(({ text, disk }) => text !== disk.text)) {
      if (!(await this.desk.documents.save(document))) await this.settle(document);
    }
    await this.desk.folder.list();
  }

  draw(subject: string): void {
    const { documents, editor, folder } = this.desk;
    const [shown, family] = [editor.shown, this.family()];
    const isEdited = family.some((document) => documents.isEdited(document));
    const isOnDisk = family.every(({ text, disk }) => text === disk.text);
    const conflicts = documents.all().filter((document) => documents.isInConflict(document));
    const canRevert = shown !== undefined && documents.isEdited(shown);
    const state = JSON.stringify([
      subject,
      shown?.path,
      isEdited,
      isOnDisk,
      canRevert,
      conflicts.map(({ path }) => path),
      folder.isReachable,
      [...documents.unkept],
    ]);
    if (state === this.drawn) return;
    this.drawn = state;

    const standing = isEdited ? "Unsaved" : isOnDisk ? "Saved" : "Example";
    const save = button("Save", () => attempt(this.save(this.family())), isEdited ? "primary" : "plain");
    const back =
      shown && shown.path !== subject && button(`Back to ${subject}`, () => attempt(this.desk.open(subject)), "link");
    const revert = canRevert && iconButton("undo", "Discard the unsaved changes", () => attempt(this.revert(shown)));
    const name = h("h1", null, shown?.path ?? subject);
    fill(
      this.element,
      name,
      h("span.standing", null, standing),
      back,
      h("span.gap"),
      revert,
      Object.assign(save, { disabled: isOnDisk, title: "Ctrl+S" }),
    );

    const notice = (text: string, ...actions: Child[]) =>
      h("div.notice", { role: "alert" }, h("span", null, ...prose(text)), ...actions);
    const conflict = (document: Document) =>
      notice(
        `\`${document.path}\` has changed on disk, and has unsaved changes here.`,
        button("Compare", () => attempt(this.settle(document))),
      );
    const unkept = (path: string) => notice(`The browser has no room to keep \`${path}\` over a reload. Save it.`);
    const gone =
      !folder.isReachable &&
      notice(
        "The studio has stopped. Your unsaved text is kept: run `minmaxer studio` again, and open the address that it prints.",
      );
    fill(this.notices, gone, ...conflicts.map(conflict), ...[...documents.unkept].map(unkept));
  }

  private async settle(document: Document): Promise<void> {
    const [seen, { documents }] = [document.disk, this.desk];
    const [theirs, mine] = [(seen.text ?? "").split("\n"), document.text.split("\n")];
    const side = (title: string, lines: string[], others: Set<string>) => {
      const own = lines.map((line, at) => [at + 1, line] as const).filter(([, line]) => !others.has(line));
      const text = own
        .slice(0, 200)
        .map(([number, line]) => `${String(number).padStart(4)}  ${line}`)
        .join("\n");
      return h("div", null, h("h3", null, title), h("pre", null, text || "No line that the other lacks."));
    };
    const sides = [side("Only on disk", theirs, new Set(mine)), side("Only here", mine, new Set(theirs))];
    const why = h("p", null, "Another program has saved it since you began to edit. Nothing has been overwritten.");
    const answer = await dialog(
      `${document.path} has changed on disk`,
      [why, ...sides],
      ["Load the one on disk", "Overwrite it with mine"],
    );
    if (answer === "Load the one on disk") documents.revert(document);
    else if (answer && !(await documents.overwrite(document, seen))) await this.settle(document);
  }

  private async revert(document: Document): Promise<void> {
    const why = h("p", null, "Undo in the editor can bring them back, until you reload the page.");
    if (await dialog(`Discard your changes to ${document.path}?`, [why], ["Discard"]))
      this.desk.documents.revert(document);
  }
}
