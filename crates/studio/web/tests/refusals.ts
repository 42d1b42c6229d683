// Who may talk to the studio, which files it may touch, and what a model's words may become.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { MINMAXER, ROOT, Session } from "./session.js";

const MODEL = { "m.game": "measure face = d6\n" };

/** To the test's own studio, whatever the headers say. `path` is relative to its address. */
function send(
  studio: Session,
  path: string,
  body?: object,
  headers: Record<string, string> = {},
): Promise<[number, string]> {
  return new Promise((resolve, reject) => {
    const sent = request(new URL(path, studio.page.url()), { method: body ? "POST" : "GET", headers }, (response) => {
      text(response).then((said) => resolve([response.statusCode ?? 0, said]), reject);
    });
    sent.on("error", reject).end(body && JSON.stringify(body));
  });
}

test("only its own page, with the token, is answered", () =>
  Session.run(MODEL, async (studio) => {
    const { port, origin, pathname } = new URL(studio.page.url());
    const status = async (path: string, body?: object, headers?: Record<string, string>) =>
      (await send(studio, path, body, headers))[0];
    const save = { path: "new.game", text: "", base: null };
    assert.match(pathname, /^\/[0-9a-f]{32}\/$/);
    for (const start of ["/", "//", `/${"0".repeat(32)}/`, `${pathname.slice(0, -2)}/`].map((path) => origin + path)) {
      assert.deepEqual(
        [await status(start), await status(`${start}studio.js`), await status(`${start}save`, save)],
        [403, 403, 403],
      );
    }
    for (const host of [`other.test:${port}`, `127.0.0.1.other.test:${port}`, "127.0.0.1"]) {
      assert.deepEqual([await status("", undefined, { host }), await status("save", save, { host })], [403, 403]);
    }
    for (const other of ["http://other.test", "null", "http://127.0.0.1", origin.replace("http", "https")]) {
      assert.equal(await status("save", save, { origin: other }), 403);
    }
    assert.deepEqual(fs.readdirSync(studio.folder), ["m.game"]);
    assert.deepEqual(
      [await status("m.game"), await status("save", []), await status("save", save, { origin })],
      [404, 400, 200],
    );

    if (process.platform === "linux") {
      const sockets = ["tcp", "tcp6"].map((kind) => `/proc/net/${kind}`).filter((table) => fs.existsSync(table));
      const listening = new RegExp(`(\\w+):0*${Number(port).toString(16)} \\w+:0000 0A`, "gi");
      const addresses = sockets.flatMap((table) =>
        [...fs.readFileSync(table, "utf8").matchAll(listening)].map((found) => found[1]),
      );
      assert.deepEqual(addresses, ["0100007F"]);
    }
    const second = spawnSync(MINMAXER, ["studio", studio.folder, "--no-open", "--port", port], { encoding: "utf8" });
    assert.deepEqual([second.status, second.stderr.includes(`cannot listen on port ${port}`)], [2, true]);
  }));

test("nothing outside the folder is read or written", () =>
  Session.run(MODEL, async (studio) => {
    const outside = { "out.game": "param hidden = 4321\n", "out.csv": "name,hidden\nA,4321\n", "out.map": "4321\n" };
    for (const [name, content] of Object.entries(outside)) {
      fs.writeFileSync(join(studio.home, name), content);
      fs.symlinkSync(join(studio.home, name), join(studio.folder, `link-${name}`));
    }
    fs.symlinkSync(studio.home, join(studio.folder, "door"));
    fs.symlinkSync(join(studio.home, "made.game"), join(studio.folder, "dangling.game"));
    const ways = (name: string) => [
      `../${name}`,
      join(studio.home, name),
      `link-${name}`,
      `door/${name}`,
      `door/../${name}`,
    ];
    const isRefused = async (job: object) => {
      const [, said] = await send(studio, "ask", {
        run: crypto.randomUUID(),
        question: "auto",
        file: "m.game",
        unsaved: {},
        ...job,
      });
      assert.match(said, /leads out of the open folder/, JSON.stringify(job));
      assert.doesNotMatch(said, /4321/);
    };
    for (const path of [...ways("out.game"), "dangling.game", "../missing.game", "door/new/made.game"]) {
      for (const action of ["read", "save"])
        assert.equal((await send(studio, action, { path, text: "", base: null }))[0], 403, path);
      await isRefused({ file: path });
      await isRefused({ unsaved: { "m.game": `use "${path}"\n` } });
    }
    const rules = "layer a\ntile t\nrule r:\n    @ -> t\n";
    for (const path of ways("out.csv")) {
      const unsaved = { "m.game": `table T from "${path}"\n` };
      await isRefused({ unsaved });
      await isRefused({ unsaved, question: "apply", set: [["T.a.hidden", "1"]] });
      await isRefused({ question: "run", replay: path });
      await isRefused({ question: "paint", file: "r.tiles", map: path, unsaved: { "r.tiles": rules } });
      await isRefused({ question: "prove", file: "r.tiles", unsaved: { "r.tiles": `art "${path}" 16\n${rules}` } });
    }
    await isRefused({ unsaved: { "m.game": 'table T from "../book.xlsx"\n' } });
    await isRefused({ question: "prove", file: "r.tiles", unsaved: { "r.tiles": `art "door"\n${rules}` } });
    for (const path of [".git/config.txt", "start.sh"])
      assert.equal((await send(studio, "save", { path, text: "" }))[0], 403);
    assert.deepEqual(await send(studio, "list", {}), [200, '{"files":["m.game"]}']);
    assert.deepEqual(await send(studio, "stamps", { paths: ["../out.csv"] }), [200, '{"stamps":{"../out.csv":null}}']);
    assert.deepEqual(fs.readdirSync(studio.home).sort(), ["Minmaxer", ...Object.keys(outside)].sort());
    for (const [name, content] of Object.entries(outside))
      assert.equal(fs.readFileSync(join(studio.home, name), "utf8"), content);

    // Inside the folder, links and `..` work.
    studio.write("parts/a.game", 'use "../twin.game"\n');
    fs.symlinkSync("m.game", join(studio.folder, "twin.game"));
    assert.match(
      (await send(studio, "ask", { run: "inside", question: "odds", file: "parts/a.game" }))[1],
      /"number":3.5/,
    );
  }));

test("a model's names and notes stay text", () => {
  const markup = "<img src=x class=planted>";
  const model = `table Card:
    name | cost
    ${markup} | 1
    Plain | 2
choose card in Card
note "${markup}"
track card
measure card = card
maximize -card.cost
check "${markup}": best(score) == -1
`;
  return Session.run({ [`${markup}.game`]: model }, async (studio) => {
    const isText = async (part: string) => {
      await studio.sees(markup, part);
      assert.equal(await studio.page.locator(".planted").count(), 0);
    };
    for (const part of [".sidebar", ".rules > .bar", ".grid"]) await isText(part);
    const tabs = { "Best play": "solve", Odds: "odds", Playtest: "playtest", Checks: "check", "One play": "run" };
    for (const [tab, command] of Object.entries(tabs)) {
      await studio.click(tab);
      await studio.answers(`minmaxer ${command}`);
      await isText(".pages > .page .report");
    }
    await studio.click("To the end");
    await isText(".story");
    await studio.click("Take a seat");
    await isText(".seat");
    await studio.retype(`use "${markup}"\n`);
    await isText(".problems");
  });
});

test("without Node, the build goes on and records what is missing", () => {
  const [out, cwd] = [fs.mkdtempSync(join(tmpdir(), "minmaxer-build-")), join(ROOT, "crates/studio")];
  try {
    execFileSync("rustc", ["--edition", "2024", "build.rs", "-o", join(out, "build")], { cwd });
    execFileSync(join(out, "build"), { cwd, env: { OUT_DIR: out, PATH: out } });
    assert.match(fs.readFileSync(join(out, "lack.txt"), "utf8"), /^Node.js and npm were not found/);
    assert.equal(fs.readFileSync(join(out, "studio.js"), "utf8"), "");
  } finally {
    fs.rmSync(out, { recursive: true });
  }
});
