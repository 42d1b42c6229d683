// From a keystroke to the frame that shows the new chart: `MINMAXER=../../../target/release/minmaxer npm run bench`.

import { Session, closeBrowser } from "./session.js";

const KEYSTROKES = 30;
const MOST_MILLISECONDS = 200;

/** The example, and the text whose last digit is typed over with each of two others in turn. */
const CASES = [
  { name: "dice", example: "How do these dice compare?", after: "plain = 3", digits: "45" },
  { name: "taxes", example: "Which tax rate earns most?", after: "turns = 29", digits: "78" },
];

/** Runs in the page. The time is from the key's event to the end of the first frame with another chart in it. */
function nextChart(): void {
  const root = document.querySelector(".pages > .page")?.shadowRoot;
  const charts = () =>
    [...(root?.querySelectorAll("svg") ?? [])].map((chart) => new XMLSerializer().serializeToString(chart)).join();
  const before = charts();
  let pressed = NaN;
  addEventListener("keydown", ({ timeStamp }) => (pressed = timeStamp), { once: true, capture: true });
  const observer = new MutationObserver(() => {
    if (["", before].includes(charts())) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => (document.body.dataset.took = String(performance.now() - pressed))));
  });
  delete document.body.dataset.took;
  if (root) observer.observe(root, { childList: true });
}

async function measure(studio: Session): Promise<void> {
  const { page } = studio;
  for (const { name, example, after, digits } of CASES) {
    await studio.click(example);
    await studio.answers(name);
    const line = page.locator(".cm-line", { hasText: after });
    const column = ((await line.textContent()) ?? "").indexOf(after) + after.length;
    await line.click();
    for (const key of ["Home", ...Array<string>(column).fill("ArrowRight")]) await page.keyboard.press(key);
    const times: number[] = [];
    for (let count = 0; count < KEYSTROKES; count++) {
      await page.keyboard.press("Shift+ArrowLeft");
      await page.evaluate(nextChart);
      await page.keyboard.press(digits.charAt(count % 2));
      times.push(Number(await page.locator("body[data-took]").getAttribute("data-took")));
    }
    times.sort((one, other) => one - other);
    const [median = NaN, ninetieth = NaN, most = NaN] = [0.5, 0.9, 1].map(
      (share) => times[Math.ceil(share * KEYSTROKES) - 1],
    );
    console.log(
      `${name}: median ${median.toFixed(0)} ms, 90% within ${ninetieth.toFixed(0)} ms, most ${most.toFixed(0)} ms`,
    );
    if (!(ninetieth < MOST_MILLISECONDS)) process.exitCode = 1;
  }
}

try {
  await Session.run(null, measure);
} finally {
  await closeBrowser();
}
