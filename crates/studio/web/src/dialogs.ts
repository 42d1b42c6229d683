// Questions to the user, and passing remarks.

import { type Child, button, h, prose } from "./dom";

const TOAST_MILLISECONDS = 5000;

/** Gives the answer that was clicked, or undefined. The last answer is the one that Enter gives. */
export function dialog<A extends string>(title: string, content: Child[], answers: A[]): Promise<A | undefined> {
  return new Promise((resolve) => {
    const element = h("dialog", { label: title });
    const end = (answer?: A) => {
      resolve(answer);
      element.remove();
    };
    const others = answers.slice(0, -1).map((answer) => button(answer, () => end(answer)));
    const main = h("button.primary", { type: "submit" }, answers.at(-1));
    const cancel =
      answers.length > 0 ? [button("Cancel", () => end()), ...others, main] : [button("Close", () => end())];
    const form = h(
      "form",
      null,
      h("h2", null, title),
      h("div.content", null, ...content),
      h("footer", null, ...cancel),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      end(answers.at(-1));
    };
    element.onclose = () => end();
    element.append(form);
    document.body.appendChild(element).showModal();
  });
}

export function toast(text: string, isBad = false): void {
  document.querySelector(".toast")?.remove();
  const element = h(isBad ? "div.toast.bad" : "div.toast", { role: isBad ? "alert" : "status" }, ...prose(text));
  element.onclick = () => element.remove();
  document.body.append(element);
  setTimeout(() => element.remove(), TOAST_MILLISECONDS * (isBad ? 3 : 1));
}

/** For what a click starts and nobody waits for. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => toast(error instanceof Error ? error.message : String(error), true));
}
