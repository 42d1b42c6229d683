// The folder as the page knows it. It looks for changes on disk by asking, which works on any disk.

import type { Documents } from "./documents";
import { post } from "./server";

const TICK_MILLISECONDS = 400;
const TICKS_TO_A_LISTING = 8;

export class Folder {
  /** The files on disk. */
  files: string[] = [];
  isReachable = true;
  onListing: () => void = () => undefined;
  onInputs: () => void = () => undefined;
  private inputs: Record<string, string> = {};

  constructor(private readonly documents: Documents) {}

  /** With those that are open here and not on disk. */
  allFiles(): string[] {
    return [...new Set([...this.files, ...this.documents.all().map(({ path }) => path)])].sort();
  }

  /** The files that the answer on show was read from, as they were then. */
  watch(inputs: Record<string, string>): void {
    this.inputs = inputs;
  }

  async list(): Promise<void> {
    const { files } = await post<{ files: string[] }>("list");
    if (files.join("\n") === this.files.join("\n")) return;
    this.files = files;
    this.onListing();
  }

  async keepLooking(): Promise<never> {
    for (let tick = 1; ; tick++) {
      await new Promise((resolve) => setTimeout(resolve, TICK_MILLISECONDS));
      const looked = this.look().then(() => (tick % TICKS_TO_A_LISTING === 0 ? this.list() : undefined));
      const isReachable = await looked.then(() => true).catch(() => false);
      if (isReachable === this.isReachable) continue;
      this.isReachable = isReachable;
      this.onListing();
    }
  }

  private async look(): Promise<void> {
    const [inputs, open] = [this.inputs, this.documents.all()];
    const paths = [...Object.keys(inputs), ...open.map(({ path }) => path)];
    const { stamps } = await post<{ stamps: Record<string, string | null> }>("stamps", { paths });
    for (const document of open) {
      const stamp = stamps[document.path];
      if (stamp && stamp !== document.disk.stamp) await this.documents.refresh(document, stamp);
    }
    if (inputs === this.inputs && Object.entries(inputs).some(([path, stamp]) => stamps[path] !== stamp)) {
      this.inputs = {};
      this.onInputs();
    }
  }
}
