// Sliders, pins, tuning, seats and long runs.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, Session, until } from "./session.js";

/** Far too many positions for a proof. */
const HUGE = `var mix = 1
for turn in 1..200:
    choose x in 1..50
    mix = (mix * 48_271 + x) mod 1_000_000_000_039
maximize mix
`;

/** What Linux says of a process. Empty if there is none. */
function status(process: string | number): string {
  try {
    return readFileSync(`/proc/${process}/status`, "utf8");
  } catch {
    return "";
  }
}

/** The server's children that are at work. The spare one has just one thread. */
function workers(studio: Session): number[] {
  const isWorker = (text: string) =>
    text.includes(`\nPPid:\t${studio.server.pid ?? 0}\n`) && !text.includes("\nThreads:\t1\n");
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && isWorker(status(name)))
    .map(Number);
}

test("a slider's result is compared with a pinned one, and kept as a check", () =>
  Session.run({ "hit.game": "param bonus = 2\nmeasure damage = 2d6 + bonus\n" }, async (studio) => {
    await studio.answers("damage");
    await studio.click("Pin");
    await studio.control("bonus slider").fill("5");
    await studio.sees(/damage\s*9\s*12\s*\+3 \(\+33.3%\)/, ".comparison");
    await studio.click("Unpin");
    await studio.click("Keep as a check");
    await studio.sees("abs(mean(damage, bonus = 5) - 12) <= 0.1", studio.editor);
    await studio.labels("Passed");
    await studio.editor.press("ControlOrMeta+Home");
    await studio.page.keyboard.press("ArrowDown");
    await studio.page.keyboard.press("End");
    await studio.page.keyboard.type(" + 1");
    await studio.labels("Failed");
  }));

test("a tuning is reviewed as a difference before it is applied", () => {
  const model = (sides: number) =>
    `param sides = ${sides} # faces\nmeasure face = die(sides)\nvary sides in 2..20\ntarget minimize abs(mean(face) - 6.5)\n`;
  return Session.run({ "die.game": model(6) }, async (studio) => {
    await studio.answers();
    await studio.click("Tune");
    await studio.click("Review and apply");
    await studio.sees(/- param sides = 6 .*\+ param sides = 12 /, "dialog");
    assert.equal(studio.read("die.game"), model(6));
    await studio.click("Apply and save");
    await until(() => studio.read("die.game") === model(12));
    await studio.sees("param sides = 12", studio.editor);
  });
});

test("a person plays a seat, and is not shown the other hand", () => {
  const model = `players 2
secret var hand = [100 * index(p) + d6 for p in Player]
1 chooses low in 1..3
2 chooses high in [low + 5]
1 chooses last in [high, 0]
maximize last + hand[p] - hand[next(p)] if p == 1 else hand[p] - hand[next(p)] - last for p in Player
`;
  return Session.run({ "duel.game": model }, async (studio) => {
    await studio.click("Take a seat");
    await studio.sees(/hand\[1\]\s*10\d/, ".seat");
    assert.doesNotMatch(await studio.page.locator(".seat").innerText(), /20\d/);
    await studio.click("3");
    await studio.click("8");
    await studio.sees(/The play is over[^]*Player 1 chooses last: 8/, ".seat");
  });
});

test("a mistake during play can be stepped through", () =>
  Session.run({ "split.game": 'choose crew in [0]\nnote "sharing"\nmaximize 12 // crew\n' }, async (studio) => {
    await studio.sees("divides 12", ".note");
    await studio.click("To the end");
    await studio.sees(/crew: 0[^]*The mistake comes here/, ".stepper");
  }));

test("saving a workbook elsewhere reruns it", () => {
  const book = (name: string) => readFileSync(join(ROOT, "examples", name));
  return Session.run({ "book.xlsx": book("taxes.xlsx") }, async (studio) => {
    await studio.click("book.xlsx");
    await studio.answers("book.xlsx");
    studio.write("book.xlsx", "no longer a workbook");
    await studio.sees("read the workbook", ".note");
  });
});

test("a long run shows its best so far, and stops with it", () =>
  Session.run({ "huge.game": HUGE }, async (studio) => {
    await studio.sees(/Best so far: \d/, ".status");
    await studio.sees(/best found/i, studio.report);
    await studio.click("Stop");
    await studio.labels("Best found");
    await studio.sees("Stopped after", ".status");
  }));

test(
  "a runaway is killed by an edit, dies alone, and ends with the server",
  { skip: process.platform !== "linux" },
  () =>
    Session.run({ "huge.game": HUGE }, async (studio) => {
      const running = async () => {
        await studio.sees("Best so far", ".status");
        const [worker, ...others] = workers(studio);
        assert.ok(worker && others.length === 0);
        return worker;
      };
      const first = await running();
      await studio.retype("measure face = d6\n");
      await studio.answers("3.5");
      await until(() => !workers(studio).includes(first));

      await studio.retype(HUGE);
      // As the system does to a process that takes all the memory.
      process.kill(await running(), "SIGKILL");
      await studio.sees("The run ended without an answer", ".note");

      await studio.retype(`${HUGE}\n`);
      const last = await running();
      await studio.stop();
      await until(() => !/State:\t[^Z]/.test(status(last)));
    }),
);
