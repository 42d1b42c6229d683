// What the parts of the page share.

import type { Document, Documents } from "./documents";
import type { Editor } from "./editor/editor";
import type { Folder } from "./folder";
import type { Problem } from "./protocol";
import type { Store } from "./storage";

export interface Desk {
  documents: Documents;
  editor: Editor;
  folder: Folder;
  store: Store;
  /** Marks them in the text, and lists them under it. */
  showProblems: (problems: Problem[]) => void;
  reveal: (problem: Problem) => void;
  open: (path: string) => Promise<void>;
  /** Asks first about any that has changed on disk. */
  save: (documents: Document[]) => Promise<void>;
}

/** The answers about one model or one set of tile rules. */
export interface View {
  readonly path: string;
  /** Beside the editor, and below it. */
  readonly element: HTMLElement;
  readonly knobs?: HTMLElement;
  /** The files, besides its own, that saving it saves. */
  companions: () => string[];
  /** Something that it reads has changed: this file's text, or else a file on disk. */
  rerun: (path?: string) => void;
  close: () => void;
}
