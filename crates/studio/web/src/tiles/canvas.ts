// The tiled map, and painting on it.

import { type Child, button, field, fill, h, select } from "../dom";
import type { Layer } from "../protocol";

/** In pixels. */
const LONGEST_SIDE = 4096;

export const BLANK_MAP = `${".".repeat(18)}\n`.repeat(12);

/** A grid for each layer that has anything on it, after the comments of the text that it replaces. */
export function mapText(layers: Layer[], old: string): string {
  const used = layers.filter(({ rows }) => rows.some((row) => row.some(Boolean)));
  const grid = ({ name, values, rows }: Layer) => {
    const cells = rows.map((row) => row.map((value) => values[value]?.[1] ?? "."));
    const longest = cells.flat().reduce((most, cell) => Math.max(most, cell.length), 1);
    // Without the comma, a lone word would be read as a row of letters.
    const spaced = (row: string[]) =>
      row
        .map((cell) => cell.padEnd(longest))
        .join(" ")
        .trimEnd() + (row.length > 1 ? "" : ",");
    return `${name}:\n${cells.map((row) => (longest === 1 ? row.join("") : spaced(row))).join("\n")}\n`;
  };
  const comments = (old.match(/^\s*\/\/.*$/gm) ?? []).map((line) => `${line.trim()}\n`).join("");
  return [comments, ...(used.length > 0 ? used : layers.slice(0, 1)).map(grid)].filter(Boolean).join("\n");
}

export class Canvas {
  readonly element: HTMLElement;
  readonly palette = h("span.row.wrap");
  layers: Layer[] = [];
  private readonly picture = h("canvas", { role: "img", label: "The tiled map" });
  private drawn = 0;
  private readonly cursor = h("div.cursor", { hidden: true });
  private readonly marker = h("div.marker", { hidden: true });
  private readonly frame = h("div.frame", {
    hidden: true,
    tabIndex: 0,
    role: "application",
    label: "The map. Arrow keys move, and Space paints",
  });
  private canPaint = false;
  private brush = { layer: 0, value: 1 };
  private at: [number, number] = [0, 0];
  /** The value that the stroke under way paints. */
  private stroke?: number;

  constructor(
    private readonly onStroke: () => void,
    private readonly onPaint: () => void,
  ) {
    const { frame, picture } = this;
    frame.append(picture, this.marker, this.cursor);
    this.element = h("div.canvas", null, frame);
    frame.oncontextmenu = (event) => event.preventDefault();
    frame.onpointerdown = (event) => {
      frame.setPointerCapture(event.pointerId);
      this.moveTo(this.cellAt(event));
      this.begin(event.button === 2);
    };
    frame.onpointermove = (event) => this.moveTo(this.cellAt(event));
    frame.onpointerup = frame.onpointercancel = () => (this.stroke = undefined);
    frame.onpointerleave = () => (this.cursor.hidden = true);
    frame.onkeydown = (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!step && event.key !== " ") return;
      event.preventDefault();
      this.moveTo([this.at[0] + (step?.[0] ?? 0), this.at[1] + (step?.[1] ?? 0)]);
      if (!step) this.begin(false);
      this.stroke = undefined;
    };
  }

  /** The old picture stays until the new one has loaded, so a stroke does not flicker. */
  showPicture(svg: string): void {
    const [image, turn, { picture }] = [new Image(), ++this.drawn, this];
    image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    image.onload = () => {
      URL.revokeObjectURL(image.src);
      if (turn !== this.drawn) return;
      const scale = Math.min(image.width < 800 ? 2 : 1, LONGEST_SIDE / Math.max(image.width, image.height));
      [picture.width, picture.height] = [image.width * scale, image.height * scale];
      const context = picture.getContext("2d");
      context?.drawImage(image, 0, 0, picture.width, picture.height);
      this.frame.style.setProperty("--shape", String(image.width / image.height));
      this.frame.hidden = false;
    };
  }

  /** `marked` is the cell of a finding. */
  showLayers(layers: Layer[], canPaint: boolean, marked?: [number, number]): void {
    const kinds = (all: Layer[]) => JSON.stringify(all.map(({ name, values }) => [name, values]));
    const isSame = kinds(layers) === kinds(this.layers) && canPaint === this.canPaint;
    [this.layers, this.canPaint] = [layers, canPaint];
    this.frame.classList.toggle("paintable", canPaint);
    this.frame.style.setProperty("--columns", String(this.size()[0]));
    this.marker.hidden = !marked;
    if (marked) this.place(this.marker, marked);
    if (!isSame) this.pick(Math.min(this.brush.layer, layers.length - 1));
  }

  /** Whatever was painted on is no longer the map, and its cells must not be written over the new one. */
  suspend(): void {
    this.showLayers([], false);
  }

  private pick(layer: number, wanted?: number): void {
    const { layers } = this;
    const values = (layers[layer]?.values ?? []).flatMap(([name], value) =>
      name !== "" && value > 0 ? [{ name, value }] : [],
    );
    if (layer >= 0) this.brush = { layer, value: wanted ?? values[0]?.value ?? 1 };
    const tool = (name: string, value: number): Child =>
      Object.assign(
        button(name, () => this.pick(layer, value)),
        { ariaPressed: String(value === this.brush.value) },
      );
    const names = layers.map(({ name }, at): [string, string] => [String(at), name]);
    const menu = field(
      "Paint",
      select("Layer", names, String(layer), (at) => this.pick(Number(at))),
    );
    const tools = values.map(({ name, value }) => tool(values.length > 1 ? name : "Draw", value));
    fill(this.palette, ...(this.canPaint ? [menu, ...tools, tool("Erase", 0)] : []));
  }

  /** A stroke that starts on what it would paint erases instead. */
  private begin(erases: boolean): void {
    if (!this.canPaint) return;
    const { layer, value } = this.brush;
    this.stroke = erases || this.layers[layer]?.rows[this.at[1]]?.[this.at[0]] === value ? 0 : value;
    this.onStroke();
    if (this.paint()) this.onPaint();
  }

  /** Side by side all the way, so that a quick stroke leaves no gaps in a road. */
  private moveTo(wanted: [number, number]): void {
    if (!this.canPaint) return;
    const [width, height] = this.size();
    const [x, y] = [Math.max(0, Math.min(width - 1, wanted[0])), Math.max(0, Math.min(height - 1, wanted[1]))];
    let isChanged = false;
    while (this.at[0] !== x || this.at[1] !== y) {
      const [across, down] = [x - this.at[0], y - this.at[1]];
      if (Math.abs(across) >= Math.abs(down)) this.at[0] += Math.sign(across);
      else this.at[1] += Math.sign(down);
      isChanged = this.paint() || isChanged;
    }
    this.cursor.hidden = false;
    this.place(this.cursor, this.at);
    if (isChanged) this.onPaint();
  }

  private paint(): boolean {
    const row = this.layers[this.brush.layer]?.rows[this.at[1]];
    if (this.stroke === undefined || row?.[this.at[0]] === undefined || row[this.at[0]] === this.stroke) return false;
    row[this.at[0]] = this.stroke;
    return true;
  }

  private size(): [number, number] {
    const rows = this.layers[0]?.rows;
    return [rows?.[0]?.length ?? 1000, rows?.length ?? 1000];
  }

  private cellAt({ clientX, clientY }: PointerEvent): [number, number] {
    const [box, [width, height]] = [this.picture.getBoundingClientRect(), this.size()];
    return [
      Math.floor(((clientX - box.left) / box.width) * width),
      Math.floor(((clientY - box.top) / box.height) * height),
    ];
  }

  private place({ style }: HTMLElement, [x, y]: [number, number]): void {
    const [width, height] = this.size();
    Object.assign(style, {
      left: `${(100 * x) / width}%`,
      top: `${(100 * y) / height}%`,
      width: `${100 / width}%`,
      height: `${100 / height}%`,
    });
  }
}
