// The first five minutes, from a start with no folder.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { MINMAXER, Session, until } from "./session.js";

test("two lines of dice give both curves, with help on the way", () =>
  Session.run(null, async (studio) => {
    const { page } = studio;
    await studio.answers("heroic");
    await studio.retype("measure sword = 2d6\n");
    await page.keyboard.type("measure axe = d12 + swrod");
    await studio.sees("did you mean sword?", ".problems");
    assert.equal(await page.locator(".cm-lintRange-error").textContent(), "swrod");
    for (let count = 0; count < 5; count++) await page.keyboard.press("Backspace");
    await page.keyboard.type("cla");
    await studio.sees("clamp(x, least, most)", ".cm-tooltip-autocomplete");
    for (let count = 0; count < 3; count++) await page.keyboard.press("Backspace");
    await page.keyboard.type("2");
    await studio.answers("8.5");
    const chart = studio.report.locator("figure", { hasText: "sword" }).filter({ hasText: "axe" }).first();
    assert.ok((await chart.locator("svg :is(path, polyline)").count()) >= 2);
    assert.equal(await page.locator(".problem").count(), 0);
    const colors = await page
      .locator(".cm-line span")
      .evaluateAll((words) => words.map((word) => getComputedStyle(word).color));
    assert.ok(new Set(colors).size >= 2);
  }));

test("the colony is solved, swept to a flip, checked and downloaded", () =>
  Session.run(null, async (studio) => {
    const { page } = studio;
    await studio.click("Which build order is best?");
    await studio.answers(/1,?076/);
    await studio.labels("Proven");
    await studio.click("Step through");
    await studio.click("To the end");
    await studio.sees(/turn\s*64/, ".stepper .state");

    await studio.click("Sweep Project.cloning_center.cost");
    assert.equal(await studio.control("Sweep values").inputValue(), "18..54:3");
    await studio.set("Sweep values", "36,60");
    await studio.answers(/flip/i);
    await studio.click("Keep as a check");
    await studio.labels("Passed");
    await studio.click("Save");
    await studio.sees(/^Saved$/, ".standing");
    const kept = /^check[^]*/m.exec(studio.read("colony.game"))?.[0] ?? "";
    assert.match(
      kept,
      /best\(order, Project.cloning_center.cost = 36\) == \[cloning_center, robotic_factory, factory,/,
    );
    assert.match(
      kept,
      /and best\(order, Project.cloning_center.cost = 60\) != \[cloning_center, robotic_factory, factory,/,
    );

    const [file] = await Promise.all([page.waitForEvent("download"), studio.click("Download the report")]);
    assert.equal(file.suggestedFilename(), "colony-check.html");
    const html = readFileSync(await file.path(), "utf8");
    assert.match(html, /^<!doctype html>[^]*the answer flips[^]*minmaxer check colony.game/i);
    assert.doesNotMatch(html, /<script|127\.0\.0\.1/);
  }));

test("a linked table is a grid, and saving it elsewhere reruns the model", () =>
  Session.run({ "loot.game": "measure gold = d6\n" }, async (studio) => {
    await studio.answers("3.5");
    await studio.click("Link a table");
    const buffer = Buffer.from("name,worth\r\nGem,100\r\nCoin,21\r\n");
    await studio.control("A file to copy in").setInputFiles({ name: "prize.csv", mimeType: "text/csv", buffer });
    await studio.click("Link");
    await studio.sees('table Prize from "prize.csv"', studio.editor);
    await studio.editor.press("ControlOrMeta+End");
    await studio.page.keyboard.insertText("measure worth = pick(Prize).worth\n");
    await studio.answers("60.5");
    assert.equal(await studio.control("Prize.coin.worth").inputValue(), "21");

    studio.write("prize.csv", "name,worth\r\nGem,100\r\nCoin,45\r\n");
    await studio.answers("72.5");
    await studio.set("Prize.gem.worth", "200");
    await studio.answers("122.5");
    await studio.click("Write into the model");
    await studio.sees("+ Gem,200", "dialog");
    await studio.click("Apply and save");
    await until(() => studio.read("prize.csv") === "name,worth\r\nGem,200\r\nCoin,45\r\n");
  }));

test("a painted road is tiled, and a finding loads its map", () =>
  Session.run(null, async (studio) => {
    const { page } = studio;
    await studio.click("Do my roads join?");
    await studio.sees("Proven", ".verdict");
    await page.locator(".frame.paintable canvas").waitFor();
    const picture = () => page.locator(".frame canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    const before = await picture();
    await studio.paint([18, 11], [0, 10], [3, 10], [3, 7]);
    await until(async () => (await picture()) !== before);
    await studio.click("Save");
    await studio.sees(/^Saved$/, ".standing");
    assert.match(studio.read("roads.map"), /^\/\/ A village[^]*\n\.{3}#\.{4}#{6}\.{4}\n\.{3}#\.{14}\n#{4}\.{14}\n$/);
    const json = execFileSync(MINMAXER, ["tiles", "apply", "roads.tiles", "roads.map", "--json"], {
      cwd: studio.folder,
    });
    const { tiles } = JSON.parse(json.toString()) as { tiles: { x: number; y: number; tile: string }[] };
    const tileAt = (x: number, y: number) => tiles.find((own) => own.x === x && own.y === y)?.tile;
    assert.deepEqual([tileAt(0, 10), tileAt(3, 10), tileAt(3, 6)], ["end", "bend", "junction"]);

    await studio.retype(studio.read("roads.tiles").replace(/rule crossroads[^]*/, ""));
    await page.locator(".finding", { hasText: "gap" }).click();
    await page.locator(".marker").waitFor();
    // The smallest map that needs the rule is a cross with a margin, and the gap is in its middle.
    const [marker, map] = await Promise.all(
      [".marker", ".frame canvas"].map((part) => page.locator(part).boundingBox()),
    );
    assert.ok(marker && map);
    assert.deepEqual([map.width / marker.width, (marker.x - map.x) / marker.width].map(Math.round), [5, 2]);
  }));
