// What the browser keeps for one folder: unsaved text, and how each model was last being asked.

const FORMAT = 1;

export class Store {
  constructor(private readonly folder: string) {}

  /** Undefined unless this version saved it. */
  get(kind: string, name: string): unknown {
    try {
      const saved = JSON.parse(localStorage.getItem(this.prefix(kind) + name) ?? "{}") as Record<string, unknown>;
      return saved.format === FORMAT ? saved.value : undefined;
    } catch {
      return undefined;
    }
  }

  /** Undefined removes it. False if the browser has no room, or keeps nothing. */
  set(kind: string, name: string, value: unknown): boolean {
    try {
      if (value === undefined) localStorage.removeItem(this.prefix(kind) + name);
      else localStorage.setItem(this.prefix(kind) + name, JSON.stringify({ format: FORMAT, value }));
      return true;
    } catch {
      return value === undefined;
    }
  }

  names(kind: string): string[] {
    try {
      return Object.keys(localStorage).flatMap((key) => this.nameIn(key, kind) ?? []);
    } catch {
      return [];
    }
  }

  /** Hears of what other tabs set. */
  listen(kind: string, heard: (name: string) => void): void {
    addEventListener("storage", ({ key }) => {
      const name = this.nameIn(key ?? "", kind);
      if (name !== undefined) heard(name);
    });
  }

  private prefix(kind: string): string {
    return `minmaxer\n${this.folder}\n${kind}\n`;
  }

  private nameIn(key: string, kind: string): string | undefined {
    return key.startsWith(this.prefix(kind)) ? key.slice(this.prefix(kind).length) : undefined;
  }
}
