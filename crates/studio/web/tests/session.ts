// A studio on a folder of its own, and Chromium to use it with.

import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { type Browser, type BrowserContextOptions, type Locator, type Page, chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../../../..");
export const MINMAXER =
  process.env.MINMAXER ?? resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/minmaxer");
/** Nothing waits for a time to pass. This only ends a test that would wait for ever. */
const PATIENCE = Number(process.env.PATIENCE ?? 180_000);

let browser: Promise<Browser> | undefined;

function launch(): Promise<Browser> {
  const names = ["chromium", "chromium-browser"];
  const places = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = places.find((place) => fs.existsSync(place));
  assert.ok(executablePath, "there is no chromium on the PATH");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export async function closeBrowser(): Promise<void> {
  await (await browser)?.close();
}

export async function until(holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `this never came to hold: ${holds.toString()}`);
    await new Promise((wake) => setTimeout(wake, 25));
  }
}

export class Session {
  page!: Page;
  server!: ChildProcess;
  /** Stands in for the home folder too. */
  readonly home = fs.mkdtempSync(join(tmpdir(), "minmaxer-studio-"));
  readonly folder = join(this.home, "Minmaxer");
  private readonly faults: string[] = [];

  /** With no files, the studio is started with no folder. Fails if a script of the page does, or if it asks any other host. */
  static async run(
    files: Record<string, string | Buffer> | null,
    use: (session: Session) => Promise<void>,
    options: BrowserContextOptions = {},
  ) {
    const session = new Session();
    const context = await (
      await (browser ??= launch())
    ).newContext({ viewport: { width: 1366, height: 768 }, ...options });
    try {
      for (const [path, content] of Object.entries(files ?? {})) session.write(path, content);
      context.setDefaultTimeout(PATIENCE);
      context.on("weberror", (fault) => session.faults.push(String(fault.error().stack)));
      context.on(
        "request",
        (request) => /^(blob:)?http:\/\/127\.0\.0\.1:|^data:/.test(request.url()) || session.faults.push(request.url()),
      );
      session.page = await context.newPage();
      await session.start(...(files ? [session.folder] : []));
      await use(session);
      assert.deepEqual(session.faults, []);
    } catch (fault) {
      if (process.env.SCREENSHOT) await session.page.screenshot({ path: process.env.SCREENSHOT });
      throw fault;
    } finally {
      await context.close();
      await session.stop();
      fs.rmSync(session.home, { recursive: true, force: true });
    }
  }

  async start(...words: string[]): Promise<void> {
    const env = { ...process.env, HOME: this.home, USERPROFILE: this.home };
    const server = spawn(MINMAXER, ["studio", "--no-open", ...words], { env, stdio: ["ignore", "pipe", "ignore"] });
    this.server = server;
    for await (const address of createInterface({ input: server.stdout })) {
      await this.page.goto(address);
      return;
    }
    assert.fail(`\`${MINMAXER} studio\` printed no address`);
  }

  async stop(): Promise<void> {
    if (this.server.kill()) await once(this.server, "exit");
  }

  write(path: string, content: string | Buffer): void {
    fs.mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    fs.writeFileSync(join(this.folder, path), content);
  }

  read(path: string): string {
    return fs.existsSync(join(this.folder, path)) ? fs.readFileSync(join(this.folder, path), "utf8") : "";
  }

  get editor(): Locator {
    return this.page.locator(".cm-content");
  }

  /** The answer on show, and not a pinned one. */
  get report(): Locator {
    return this.page.locator(".pages > .page .report");
  }

  click(name: string): Promise<void> {
    return this.page
      .getByRole("button", { name, exact: true })
      .or(this.page.getByRole("tab", { name, exact: true }))
      .click();
  }

  control(label: string): Locator {
    return this.page.getByLabel(label, { exact: true });
  }

  async set(label: string, value: string): Promise<void> {
    await this.control(label).fill(value);
    await this.control(label).press("Enter");
  }

  async retype(text: string): Promise<void> {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Waits until the text shows, in the whole page or in a part of it. */
  async sees(text: string | RegExp, within: Locator | string = "body"): Promise<void> {
    await (typeof within === "string" ? this.page.locator(within) : within).filter({ hasText: text }).first().waitFor();
  }

  /** Waits until nothing is running, and the report says this. */
  async answers(text: string | RegExp = /./): Promise<void> {
    await this.sees(text, ".view[aria-busy=false] .results:not(.stale) .pages > .page .report");
  }

  /** Waits for an answer with this label. */
  async labels(label: string): Promise<void> {
    await this.sees(label, ".view[aria-busy=false] .results:not(.stale) .pages > .page header .label");
  }

  /** Drags across the map from the middle of one cell to that of another. */
  async paint([columns, rows]: [number, number], ...cells: [number, number][]): Promise<void> {
    const box = await this.page.locator(".frame.paintable canvas").boundingBox();
    assert.ok(box);
    for (const [at, [x, y]] of cells.entries()) {
      await this.page.mouse.move(box.x + ((x + 0.5) * box.width) / columns, box.y + ((y + 0.5) * box.height) / rows);
      if (at === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }
}
