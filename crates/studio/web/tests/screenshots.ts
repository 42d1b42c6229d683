// Takes a picture of every view at a laptop's size: `npm run screenshots -- FOLDER [dark]`.

import { join } from "node:path";
import { Session, closeBrowser } from "./session.js";

const [folder = ".", scheme] = process.argv.slice(2);

async function tour(studio: Session): Promise<void> {
  const { page } = studio;
  const shot = (name: string) => page.screenshot({ path: join(folder, `${name}.png`), animations: "disabled" });
  const answer = async (name: string, ...clicks: string[]) => {
    for (const click of clicks) await studio.click(click);
    await studio.answers();
    await shot(name);
  };
  await answer("dice");
  await studio.editor.press("ControlOrMeta+End");
  await page.keyboard.type("measure wild = 2d6 + hig");
  await studio.sees("Mistake");
  await shot("mistake");

  await studio.click("Which build order is best?");
  await studio.answers("1076");
  await shot("colony");
  await answer("steps", "Step through", "To the end");
  await studio.click("Step through");
  await studio.click("Pin");
  await studio.set("turns", "50");
  await answer("pinned");
  await studio.click("Write into the model");
  await studio.sees("Review the changes");
  await shot("review");
  await studio.click("Cancel");
  await studio.click("Unpin");
  await studio.click("Sweep Project.cloning_center.cost");
  await studio.sees("points", ".status");
  await shot("running");
  await answer("sweep");
  await answer("checks", "Keep as a check");
  await studio.click("Reset");
  await studio.click("Link a table");
  await studio.sees("Copy one in");
  await shot("link");
  await studio.click("Cancel");

  await studio.click("How many pulls?");
  await studio.answers("chests");
  await shot("pulls");
  await answer("play", "One play");
  await studio.click("Is my deck fair?");
  await studio.answers("black_hole");
  await shot("playtest");
  await studio.click("Which numbers should I ship?");
  await studio.answers("ranked_ladder");
  await shot("tune");
  await studio.click("Can I beat the bot?");
  await page.locator(".board").getByLabel("(2, 2)").click();
  await studio.sees("P2", ".board");
  await shot("seat");

  await studio.click("Does a whole city tile?");
  await studio.sees("Proven");
  await shot("city");
  await studio.click("Do my roads join?");
  await studio.sees("roads.tiles has no findings");
  await shot("roads");
  await studio.click("Save");
  await studio.sees(/^Saved$/, ".standing");
  const rules = studio.read("roads.tiles");
  await studio.retype(rules.slice(0, rules.indexOf("rule junction")));
  await page.getByText("Show its map").first().click();
  await page.locator(".marker").waitFor();
  studio.write("roads.tiles", `${rules}# Changed elsewhere.\n`);
  await studio.sees("has changed on disk");
  await shot("finding");
  await studio.click("Compare");
  await shot("conflict");
}

try {
  await Session.run(null, tour, { colorScheme: scheme === "dark" ? "dark" : "light" });
} finally {
  await closeBrowser();
}
