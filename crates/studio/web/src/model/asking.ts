// How a model is being asked: the question, its options, and the values that are being tried.

import type { Job, Outline, Pair, Question, Setting } from "../protocol";

export interface Asking {
  question: Question | "auto";
  /** Each is a path, the value on trial, and the model's own value when the trial began. */
  trials: [string, string, string][];
  /** For each seat, or one for all. None is the default. */
  bots: string[];
  seed: number;
  games?: number;
  seconds?: number;
  over: Pair[];
  watch: string;
  replay: string;
  seat: number;
  opponent: string;
}

export function restored(saved: unknown): Asking {
  const fresh: Asking = {
    question: "auto",
    trials: [],
    bots: [],
    seed: 1,
    over: [],
    watch: "",
    replay: "",
    seat: 1,
    opponent: "mcts",
  };
  return { ...fresh, ...(saved as Partial<Asking> | undefined) };
}

/** Limits are for one question. So is a bot, unless both questions have it play. */
export function carriedOver({ bots }: Asking, from?: Question, to?: Question): Partial<Asking> {
  if (from === to) return {};
  const plays = (question?: Question) => ["odds", "playtest", "run"].includes(question ?? "");
  const fits = plays(from) && plays(to) && !(to === "odds" && bots.includes("mcts"));
  return { bots: fits ? bots : [], games: undefined, seconds: undefined };
}

export function settingsOf({ parameters, tables }: Outline): Setting[] {
  return [...parameters, ...tables.flatMap(({ rows }) => rows.flatMap(({ cells }) => cells))];
}

export function membersOf({ family }: Setting, { names }: Outline): string[] {
  return names.filter(([, what]) => what === `member of ${family ?? ""}`).map(([name]) => name);
}

export function optionsOf(asking: Asking, players: number): Omit<Job, "file" | "unsaved"> {
  const { question, seed, games, seconds, over, watch, replay } = asking;
  const seats = Array.from({ length: players }, (_, at) =>
    at + 1 === Math.min(asking.seat, players) ? "human" : asking.opponent,
  );
  const bots = question === "seat" ? seats : asking.bots;
  const set = asking.trials.map(([path, value]): Pair => [path, value]);
  // A saved play has a seed of its own.
  const isReplay = question === "run" && replay !== "";
  return { question, set, bots, games, seconds, over, watch, ...(isReplay ? { replay } : { seed }) };
}
