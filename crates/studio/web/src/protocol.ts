// What the page and the server say to each other. `crates/studio/src/routes.rs` and `worker/` are the other side.

export type Question = "odds" | "solve" | "playtest" | "run" | "seat" | "sweep" | "check" | "tune";
export type Pair = [string, string];

export interface Welcome {
  version: string;
  folder: string;
  /** The CSS of reports. */
  style: string;
  gallery: Example[];
}

export interface Example {
  title: string;
  question: Question | "auto";
  /** Names and texts. The first is the one to open. */
  files: [Pair, ...Pair[]];
}

/** A file that does not exist has no text and no version. */
export interface OnDisk {
  text: string | null;
  version: string | null;
  stamp: string;
}

export interface Job {
  question: Question | "auto" | "paint" | "prove" | "review" | "apply";
  file: string;
  unsaved: Record<string, string>;
  set?: Pair[];
  bots?: string[];
  seed?: number;
  games?: number;
  seconds?: number;
  over?: Pair[];
  watch?: string;
  replay?: string;
  reviewed?: ChangedFile[];
  map?: string;
  isometric?: boolean;
}

export interface Problem {
  message: string;
  isMistake: boolean;
  notes: string[];
  hint?: string | null;
  place?: { file: string; line: number; from: number; to: number } | null;
}

export interface Setting {
  path: string;
  kind: "whole" | "real" | "truth" | "member";
  value: string;
  written: string;
  family: string | null;
  limits: [number, number] | null;
}

export interface Table {
  name: string;
  file: string;
  columns: string[];
  /** The first of `length`. */
  rows: { title: string; cells: Setting[] }[];
  length: number;
}

export interface Outline {
  fitting: Question;
  players: number;
  hasChoices: boolean;
  hasChecks: boolean;
  canVary: boolean;
  measures: string[];
  strategies: string[];
  parameters: Setting[];
  tables: Table[];
  /** Each with what it is. */
  names: Pair[];
}

export interface Shown {
  name: string;
  text: string;
  board: [number, number, string][] | null;
}

export type Step = { kind: "choice" | "luck" | "note"; label: string; text: string } | { kind: "row"; values: Shown[] };

export interface Play {
  title: string;
  /** Of `length`, after `skipped`. */
  steps: Step[];
  skipped: number;
  length: number;
  ending: string;
  measures: Shown[];
}

export interface Prompt {
  seat: number;
  decision: string;
  news: Step[];
  view: Shown[];
  options: { text: string; reply: string; cell: [number, number] | null }[];
  /** The options are only the first and the last. */
  isAbridged: boolean;
  misread: string | null;
}

export interface Figure {
  name: string;
  text: string;
  number: number | null;
  stderr: number | null;
}

export interface Answer {
  /** The report, as HTML in which the library has escaped every word of the model. */
  body: string;
  figures: Figure[];
  plays: Play[];
  recommended: Pair[];
  problems: Problem[];
}

export interface Progress {
  best: string | null;
  steps: number;
  games: number;
  points: [number, number] | null;
}

export interface ChangedFile {
  path: string;
  /** The place, and what stands there before and after. */
  differences: [string, string, string][];
}

export interface Layer {
  name: string;
  /** Each value's name and symbol. The first is the empty cell. */
  values: Pair[];
  rows: number[][];
}

export interface Finding {
  kind: string;
  problem: Problem;
  map: { text: string; cell: [number, number]; seed: number | null } | null;
}

export type Message =
  | { type: "inputs"; stamps: Record<string, string> }
  | { type: "outline"; outline: Outline; problems: Problem[] }
  | { type: "started"; question: Question }
  | ({ type: "progress" } & Progress)
  | ({ type: "prompt" } & Prompt)
  | ({ type: "preview" | "answer" } & Answer)
  | { type: "document"; html: string }
  | { type: "checks"; checks: Pair[] }
  | { type: "changes"; files: ChangedFile[]; texts: Record<string, string>; problems: Problem[] }
  | { type: "map"; svg: string; layers: Layer[]; problems: Problem[] }
  | { type: "proof"; status: "proven" | "failed" | "undecided"; summary: string; findings: Finding[] }
  | { type: "failure"; problems: Problem[]; isRefusal?: boolean; plays: Play[] }
  | { type: "done" };
