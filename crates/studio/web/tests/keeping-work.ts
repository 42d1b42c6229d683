// Nothing that was typed here, or saved elsewhere, is lost.

import assert from "node:assert/strict";
import { chmodSync, linkSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Session, until } from "./session.js";

const [OLD, MINE, THEIRS] = ["measure old = d6\n", "measure mine = d8\n", "measure theirs = d10\n"];

test("unsaved text survives a reload and a restart, and two tabs share it", () =>
  Session.run({ "m.game": OLD }, async (studio) => {
    await studio.retype(MINE);
    await studio.page.reload();
    await studio.answers("mine");
    await studio.stop();
    await studio.sees("The studio has stopped", ".notices");
    await studio.start(studio.folder);
    await studio.answers("mine");
    assert.equal(studio.read("m.game"), OLD);

    const other = await studio.page.context().newPage();
    await other.goto(studio.page.url());
    await studio.sees("mine", other.locator(".cm-content"));
    await studio.retype(THEIRS);
    await studio.sees("theirs", other.locator(".cm-content"));
  }));

test("a file that has changed on disk is followed, or else not overwritten without asking", () =>
  Session.run({ "m.game": OLD }, async (studio) => {
    await studio.answers("old");
    studio.write("m.game", `${OLD}# Changed.\n`);
    await studio.sees("Changed.", studio.editor);

    await studio.retype(MINE);
    studio.write("m.game", THEIRS);
    await studio.editor.press("ControlOrMeta+s");
    await studio.sees(/Only on disk.*theirs.*Only here.*mine/, "dialog");
    await studio.click("Cancel");
    await studio.page.reload();
    await studio.sees("has changed on disk", ".notices");
    await studio.sees("mine", studio.editor);
    assert.equal(studio.read("m.game"), THEIRS);

    // Leave to overwrite one version is no leave to overwrite the next.
    await studio.click("Save");
    await studio.sees("theirs", "dialog");
    studio.write("m.game", "measure later = d4\n");
    await studio.click("Overwrite it with mine");
    await studio.sees("later", "dialog");
    await studio.click("Load the one on disk");
    await studio.answers("later");
    await studio.editor.press("ControlOrMeta+z");
    await studio.answers("mine");
    studio.write("m.game", THEIRS);
    await studio.click("Compare");
    await studio.click("Overwrite it with mine");
    await until(() => studio.read("m.game") === MINE);
  }));

test("a save replaces the file in one step, in its own style, and one that fails says so", () => {
  const old = Buffer.from("\ufeff# Épée\r\nmeasure old = d6\r\n", "utf16le");
  return Session.run({ "m.game": old }, async (studio) => {
    const [file, twin] = [join(studio.folder, "m.game"), join(studio.home, "twin")];
    // Writing in place would change this too.
    linkSync(file, twin);
    await studio.editor.press("ControlOrMeta+End");
    await studio.page.keyboard.insertText(MINE);
    await studio.click("Save");
    await studio.sees(/^Saved/, ".standing");
    assert.equal(studio.read("m.game"), "\ufeff# Épée\r\nmeasure old = d6\r\nmeasure mine = d8\r\n");
    assert.deepEqual([readFileSync(twin), readdirSync(studio.folder)], [old, ["m.game"]]);

    chmodSync(file, 0o444);
    await studio.retype(THEIRS);
    await studio.click("Save");
    await studio.sees("it is read-only", ".toast");
    await studio.sees("Unsaved", ".standing");
  });
});
