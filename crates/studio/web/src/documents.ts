// The open files: their text here, their text on disk, and the drafts that carry the difference over a reload.

import type { OnDisk } from "./protocol";
import { Unreachable, post } from "./server";
import type { Store } from "./storage";

export interface Document {
  readonly path: string;
  text: string;
  /** The version on disk that `text` was made from. Null for a new file. */
  base: string | null;
  disk: OnDisk;
  /** What an example or a new file starts as. */
  readonly start?: string;
}

interface Draft {
  text: string;
  base: string | null;
}

export class Documents {
  /** Called when a document's text, or how it stands to the disk, has changed. */
  onChange: (document: Document, isNewText: boolean) => void = () => undefined;
  /** The paths whose drafts the browser would not keep. */
  readonly unkept = new Set<string>();
  private readonly open = new Map<string, Document>();
  /** Reading and saving take turns, so that a save of ours is never taken for another program's. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly store: Store,
    private readonly examples: Map<string, string>,
  ) {
    store.listen("draft", (path) => void this.follow(path).catch(() => undefined));
  }

  get(path: string): Document | undefined {
    return this.open.get(path);
  }

  all(): Document[] {
    return [...this.open.values()];
  }

  /** Whether closing the studio for good would lose something. */
  isEdited(document: Document): boolean {
    return document.text !== (document.disk.text ?? document.start ?? "");
  }

  /** Whether a save would replace what another program has written. */
  isInConflict(document: Document): boolean {
    return document.disk.version !== null && document.disk.version !== document.base;
  }

  /** All that differs from the disk, and `subject` in any case. */
  unsaved(subject: string): Record<string, string> {
    const differing = this.all().filter(({ path, text, disk }) => path === subject || text !== disk.text);
    return Object.fromEntries(differing.map(({ path, text }) => [path, text]));
  }

  async loadDrafts(): Promise<void> {
    await Promise.all(this.store.names("draft").map((path) => this.load(path)));
  }

  /** A file that is not on disk starts as `start`, or as the example of its name. */
  async load(path: string, start = this.examples.get(path)): Promise<Document> {
    const known = this.open.get(path);
    if (known) return known;
    const draft = this.draft(path);
    const disk = await post<OnDisk>("read", { path }).catch((error: unknown) => {
      // Whatever has become of the file, its draft is still someone's work.
      if (draft) return { text: null, version: null, stamp: "" };
      throw error;
    });
    const fresh: Draft = { text: disk.text ?? start ?? "", base: disk.version };
    const document = this.open.get(path) ?? {
      path,
      disk,
      start,
      ...(draft && draft.text !== disk.text ? draft : fresh),
    };
    this.open.set(path, document);
    return document;
  }

  edit(document: Document, text: string): void {
    if (text === document.text) return;
    document.text = text;
    this.changed(document, true);
  }

  /** False if the file has changed on disk, in which case nothing is written. */
  save(document: Document): Promise<boolean> {
    return this.inTurn(async () => {
      const { path, text, base } = document;
      const { saved, version } = await post<{ saved: boolean; version: string }>("save", { path, text, base });
      if (saved) Object.assign(document, { base: version, disk: { text, version, stamp: "" } });
      else document.disk = await post<OnDisk>("read", { path });
      this.changed(document, false);
      return saved;
    });
  }

  /** Replaces the text on disk that the user has been told of, and no later one. */
  overwrite(document: Document, seen: OnDisk): Promise<boolean> {
    document.base = seen.version;
    return this.save(document);
  }

  revert(document: Document): void {
    Object.assign(document, { text: document.disk.text ?? document.start ?? "", base: document.disk.version });
    this.changed(document, true);
  }

  /** Takes in what is on disk now. Text that has not been edited follows it. */
  refresh(document: Document, stamp: string): Promise<void> {
    return this.inTurn(async () => {
      const disk = await post<OnDisk>("read", { path: document.path }).catch((error: unknown) => {
        if (error instanceof Unreachable) throw error;
        return { ...document.disk, stamp };
      });
      const [before, isNew] = [document.text, disk.version !== document.disk.version];
      const follows = disk.text === before || (!this.isEdited(document) && !this.isInConflict(document));
      if (follows && disk.text !== null) Object.assign(document, { text: disk.text, base: disk.version });
      document.disk = disk;
      if (isNew) this.changed(document, document.text !== before);
    });
  }

  private changed(document: Document, isNewText: boolean): void {
    const { path, text, base, disk } = document;
    if (text === disk.text) document.base = disk.version;
    const isKept = this.store.set("draft", path, this.isEdited(document) ? { text, base } : undefined);
    if (isKept) this.unkept.delete(path);
    else this.unkept.add(path);
    this.onChange(document, isNewText);
  }

  /** Two tabs share one draft, so that neither can write over the other's. */
  private async follow(path: string): Promise<void> {
    const document = await this.load(path);
    const draft = this.draft(path);
    if (draft) {
      Object.assign(document, draft);
    } else {
      const before = document.text;
      const disk = await this.inTurn(() => post<OnDisk>("read", { path }));
      if (this.draft(path) || document.text !== before) return;
      Object.assign(document, { disk, text: disk.text ?? document.start ?? before, base: disk.version });
    }
    this.onChange(document, true);
  }

  private draft(path: string): Draft | undefined {
    const draft = this.store.get("draft", path) as Partial<Draft> | null | undefined;
    return typeof draft?.text === "string" ? { text: draft.text, base: draft.base ?? null } : undefined;
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.turn.then(work);
    this.turn = done.catch(() => undefined);
    return done;
  }
}
