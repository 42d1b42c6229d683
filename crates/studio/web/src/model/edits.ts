// The edits that a click makes to a model: writing values in, keeping a check, and linking a table.

import type { Desk } from "../desk";
import { dialog, toast } from "../dialogs";
import type { Document } from "../documents";
import { field, h, select } from "../dom";
import { endingOf, folderOf, isTable, relative, stemOf } from "../paths";
import { problemList } from "../problems";
import type { ChangedFile, Job, Message, Pair } from "../protocol";
import { Run, post } from "../server";

function changes(job: Job): Promise<Extract<Message, { type: "changes" }>> {
  return new Promise((resolve, reject) => {
    new Run(job, (message) => {
      if (message.type === "changes") resolve(message);
      if (message.type !== "failure") return;
      reject(
        new Error(
          message.problems.map((problem) => [problem.message, problem.hint].filter(Boolean).join(": ")).join(". "),
        ),
      );
    });
  });
}

function difference({ path, differences }: ChangedFile): HTMLElement {
  const lines = differences.flatMap(([place, before, after]) => [
    h("span.aside", null, place),
    h("pre", null, h("del", null, `- ${before}`), h("ins", null, `+ ${after}`)),
  ]);
  return h("div", null, h("h3", null, path), h("div.difference", null, ...lines));
}

/** Shows the difference first. Gives whether the values are now in the model. */
export async function writeValues(desk: Desk, file: string, set: Pair[]): Promise<boolean> {
  const { documents } = desk;
  const { files, problems } = await changes({ question: "review", file, set, unsaved: documents.unsaved(file) });
  if (files.length === 0) {
    toast("The model already has these values.");
    return true;
  }
  if (
    !(await dialog(
      "Review the changes",
      [...files.map(difference), ...problemList(problems, desk.reveal)],
      ["Apply and save"],
    ))
  )
    return false;
  const unsaved = documents.unsaved(file);
  const { texts } = await changes({ question: "apply", file, set, unsaved, reviewed: files });
  const edited = documents.all().filter(({ path }) => path in texts);
  if (edited.some(({ path, text }) => text !== unsaved[path]))
    throw new Error("The text has just changed. Review the difference again.");
  for (const document of edited) documents.edit(document, texts[document.path] ?? document.text);
  await desk.save(edited);
  return true;
}

/** Puts the lines at a place where a line starts, and selects them. */
async function insert(desk: Desk, model: Document, at: number, lines: string): Promise<void> {
  await desk.open(model.path);
  desk.documents.edit(model, model.text.slice(0, at) + lines + model.text.slice(at));
  desk.editor.select(at + lines.search(/\S/), at + lines.trimEnd().length);
}

export async function keepCheck(desk: Desk, model: Document, line: string): Promise<void> {
  if (model.text.includes(line)) return;
  const gap = model.text.endsWith("\n\n") ? "" : model.text.endsWith("\n") ? "\n" : "\n\n";
  await insert(desk, model, model.text.length, `${gap}${line}\n`);
}

export async function linkTable(desk: Desk, model: Document): Promise<void> {
  await desk.folder.list();
  const tables = desk.folder.allFiles().filter(isTable);
  let path = tables[0] ?? "";
  const name = h("input", {
    label: "Name in the model",
    required: true,
    pattern: "[\\p{L}_][\\p{L}\\p{N}_]*",
    value: typeName(path),
  });
  const sheet = h("input", { label: "Sheet", placeholder: "for a workbook" });
  const upload = h("input", {
    type: "file",
    label: "A file to copy in",
    accept: ".csv,.tsv,.xlsx,.xlsm,.ods",
    required: tables.length === 0,
  });
  upload.onchange = () => (name.value = typeName(upload.files?.[0]?.name ?? path));
  const pick = (picked: string) => ([path, name.value, upload.value] = [picked, typeName(picked), ""]);
  const form = [
    h(
      "p",
      null,
      "The model reads a file in this folder. Whenever you save that file in your spreadsheet, the answer follows.",
    ),
    tables.length > 0 &&
      field(
        "In this folder",
        select(
          "Table file",
          tables.map((table) => [table, table]),
          path,
          pick,
        ),
      ),
    field(tables.length > 0 ? "Or copy one in" : "Copy one in", upload),
    field("Call it", name),
    field("Sheet", sheet),
  ];
  if (!(await dialog("Link a table", form, ["Link"]))) return;
  const file = upload.files?.[0];
  if (file) {
    path = folderOf(model.path) + file.name;
    if (!(await copyIn(file, path))) return;
    await desk.folder.list();
  }
  const part =
    sheet.value.trim() && !["csv", "tsv"].includes(endingOf(path))
      ? ` sheet ${JSON.stringify(sheet.value.trim())}`
      : "";
  const afterComments = /^(#.*\n)*/.exec(model.text)?.[0].length ?? 0;
  await insert(
    desk,
    model,
    afterComments,
    `table ${name.value} from ${JSON.stringify(relative(path, model.path))}${part}\n`,
  );
}

async function copyIn(file: File, path: string): Promise<boolean> {
  if (file.size > 50_000_000) throw new Error(`\`${file.name}\` is larger than 50 MB, the limit for a table`);
  const data = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^data:[^,]*,?/, ""));
    reader.onerror = () => reject(new Error(`cannot read \`${file.name}\``));
    reader.readAsDataURL(file);
  });
  for (let base: string | null = null; ;) {
    const answer: { saved: boolean; version: string } = await post("save", { path, data, base });
    if (answer.saved) return true;
    if (
      !(await dialog(
        `Replace ${path}?`,
        [h("p", null, "The folder already has another file of that name.")],
        ["Replace it"],
      ))
    )
      return false;
    base = answer.version;
  }
}

/** `weapon_stats.csv` gives `WeaponStats`. */
function typeName(path: string): string {
  const words = stemOf(path).match(/\p{L}[\p{L}\p{N}]*/gu) ?? ["Item"];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}
