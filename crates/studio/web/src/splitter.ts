// A line between two panes, which can be dragged or moved with the arrow keys.

import { h } from "./dom";

/** Sets the variable `--share` of its parent, which is the part before the line. */
export function splitter(direction: "across" | "down", share: number): HTMLElement {
  const ariaOrientation = direction === "across" ? "vertical" : "horizontal";
  const element = h(`div.splitter.${direction}`, {
    role: "separator",
    tabIndex: 0,
    ariaOrientation,
    label: "Resize the panes",
  });
  const set = (wanted: number) => {
    share = Math.min(0.85, Math.max(0.15, wanted));
    element.parentElement?.style.setProperty("--share", `${share * 100}%`);
  };
  element.onpointerdown = (event) => {
    event.preventDefault();
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = ({ pointerId, clientX, clientY }) => {
    const box = element.parentElement?.getBoundingClientRect();
    if (!box || !element.hasPointerCapture(pointerId)) return;
    set(direction === "across" ? (clientX - box.left) / box.width : (clientY - box.top) / box.height);
  };
  element.onkeydown = ({ key }) => {
    if (key.startsWith("Arrow")) set(share + (key === "ArrowLeft" || key === "ArrowUp" ? -0.05 : 0.05));
  };
  return element;
}
