// The tabs that pick a question, and the row of its options.

import { type Child, field, h, select } from "../dom";
import { endingOf } from "../paths";
import type { Outline, Pair, Question } from "../protocol";
import { type Asking, membersOf, settingsOf } from "./asking";
import { scaleOf, sweepValues } from "./numbers";

export const QUESTIONS: Record<Question, { tab: string; asks: string; doing: string }> = {
  odds: { tab: "Odds", asks: "What are the chances?", doing: "Working out the odds" },
  solve: { tab: "Best play", asks: "What is the best play?", doing: "Searching" },
  playtest: { tab: "Playtest", asks: "How does it play with bots?", doing: "Playing" },
  run: { tab: "One play", asks: "What does one play look like?", doing: "Playing" },
  seat: { tab: "Take a seat", asks: "Play it yourself, against the bots", doing: "The bots are thinking" },
  sweep: { tab: "Sweep", asks: "Where does the answer change?", doing: "Sweeping" },
  check: { tab: "Checks", asks: "Does the design still hold?", doing: "Checking" },
  tune: { tab: "Tune", asks: "Which numbers meet my targets?", doing: "Tuning" },
};

export type Change = (change: Partial<Asking>) => void;

/** Picking the question that fits goes back to following the model. */
export function tabs(shown: Question | undefined, outline: Outline | undefined, change: Change): HTMLElement[] {
  return (Object.keys(QUESTIONS) as Question[]).map((question) => {
    const { tab, asks } = QUESTIONS[question];
    const onclick = () => change({ question: question === outline?.fitting ? "auto" : question });
    return h("button.tab", { role: "tab", title: asks, ariaSelected: String(question === shown), onclick }, tab);
  });
}

/** Why a question has nothing to go on yet, and an example of what it needs. */
export function lack(question: Question | "auto", outline: Outline): Pair | undefined {
  if (question === "check" && !outline.hasChecks) {
    return [
      "This model has no checks yet. Click “Keep as a check” on an answer, or write one:",
      'check "games are short": mean(turns) < 20',
    ];
  }
  if (question === "tune" && !outline.canVary) {
    return [
      "To tune a model, say what may change and what you are after:",
      "vary price in 1..20\ntarget minimize abs(mean(turns) - 12)",
    ];
  }
  if (question === "seat" && !outline.hasChoices) {
    return ["Nobody makes a choice in this model. A choice looks like this:", "choose bet in 1..5"];
  }
  return undefined;
}

export function options(
  question: Question,
  asking: Asking,
  outline: Outline,
  files: string[],
  change: Change,
): Child[] {
  const number = (name: string, key: "seed" | "games" | "seconds", placeholder: string) => {
    const [min, step] = key === "seconds" ? ["0.1", "any"] : [key === "games" ? "1" : "0", "1"];
    const box = h(`input.${key}`, {
      type: "number",
      label: name,
      placeholder,
      min,
      step,
      value: String(asking[key] ?? ""),
    });
    box.onchange = () => {
      if (box.reportValidity())
        change({ [key]: box.value === "" ? (key === "seed" ? 1 : undefined) : box.valueAsNumber });
    };
    return field(name, box);
  };
  const [seed, games, seconds] = [
    number("Seed", "seed", "1"),
    number("Games", "games", "auto"),
    number("Seconds", "seconds", "no limit"),
  ];
  const bots = outline.hasChoices && botFields(question, asking, outline, change);
  const saved = files.filter((file) => endingOf(file) === "json").map((file): Pair => [file, file]);
  const replay =
    (saved.length > 0 || asking.replay !== "") &&
    field(
      "Replay",
      select("Replay", [["", "a new play"], ...saved], asking.replay, (file) => change({ replay: file })),
    );
  const rows: Record<Question, () => Child[]> = {
    odds: () => [bots],
    solve: () => [bots, seconds],
    playtest: () => [bots, games, seed],
    run: () => [bots, asking.replay === "" && seed, replay],
    seat: () => [...seatFields(asking, outline, change), seed],
    sweep: () => [...sweepFields(asking, outline, change), bots],
    check: () => [bots, seconds],
    tune: () => [bots, games, seconds],
  };
  return rows[question]();
}

function botNames(question: Question, { strategies }: Outline): Pair[] {
  const own = question === "solve" ? [] : question === "odds" ? ["best"] : ["mcts", "best"];
  return ["random", ...strategies, ...own].map((name) => [name, name]);
}

function botFields(question: Question, asking: Asking, outline: Outline, change: Change): HTMLElement {
  const names = botNames(question, outline);
  if (question === "solve" || question === "sweep") {
    const [title, none] = question === "solve" ? ["Compare with", "no bot"] : ["Played by", "best play"];
    return field(
      title,
      select(title, [["", none], ...names], asking.bots[0] ?? "", (bot) => change({ bots: bot ? [bot] : [] })),
    );
  }
  const seats = Array.from(
    { length: outline.players > 4 ? 1 : outline.players },
    (_, at) => asking.bots[at] ?? asking.bots[0] ?? "random",
  );
  const pick = (at: number) => (bot: string) => {
    const bots = seats.with(at, bot);
    change({ bots: bots.every((own) => own === bot) ? (bot === "random" ? [] : [bot]) : bots });
  };
  return field("Bots", ...seats.map((bot, at) => select(`Bot ${at + 1}`, names, bot, pick(at))));
}

function seatFields(asking: Asking, outline: Outline, change: Change): Child[] {
  if (outline.players === 1) return [];
  const seats = Array.from({ length: outline.players }, (_, at): Pair => [String(at + 1), `Player ${at + 1}`]);
  return [
    field(
      "You are",
      select("You are", seats, String(Math.min(asking.seat, outline.players)), (seat) =>
        change({ seat: Number(seat) }),
      ),
    ),
    field(
      "Against",
      select("Against", botNames("seat", outline), asking.opponent, (opponent) => change({ opponent })),
    ),
  ];
}

function sweepFields(asking: Asking, outline: Outline, change: Change): Child[] {
  const settings = settingsOf(outline);
  const axis = (at: number, title: string, none: string) => {
    const [path = "", values = ""] = asking.over[at] ?? [];
    const put = (...pairs: Pair[]) => change({ over: asking.over.toSpliced(at, pairs.length > 0 ? 1 : 2, ...pairs) });
    const pick = (picked: string) => {
      const found = settings.filter((own) => own.path === picked);
      put(...found.map((own): Pair => [picked, sweepValues(own, scaleOf(own), membersOf(own, outline))]));
    };
    const box = h("input.values", {
      label: `${title} values`,
      value: values,
      spellcheck: false,
      title: "As in 30..60, 0%..10%:2% or 1,2,4",
    });
    box.onchange = () => put([path, box.value]);
    return field(
      title,
      select(title, [["", none], ...settings.map((own): Pair => [own.path, own.path])], path, pick),
      path !== "" && box,
    );
  };
  const measures = outline.measures.map((name): Pair => [name, name]);
  const watch = select("Watch", [["", outline.hasChoices ? "the plan" : "all"], ...measures], asking.watch, (name) =>
    change({ watch: name }),
  );
  return [
    axis(0, "Sweep", "every number"),
    asking.over.length > 0 && axis(1, "and", "nothing else"),
    field("Watch", watch),
  ];
}
