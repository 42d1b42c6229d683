// Ranges for sliders and sweeps, in the units in which the model writes each number.

import type { Setting } from "../protocol";

export interface Scale {
  /** `%` or nothing. The numbers below are in it. */
  unit: string;
  value: number;
  least: number;
  most: number;
  step: number;
}

export const isNumber = ({ kind }: Setting) => kind === "whole" || kind === "real";
export const tidy = (number: number) => Number(number.toPrecision(12));

/** The least of 1, 2 or 5 times a power of ten that is no less. */
function roundUp(size: number): number {
  const power = 10 ** Math.floor(Math.log10(size));
  return tidy(power * ([1, 2, 5].find((factor) => factor * power >= size * (1 - 1e-9)) ?? 10));
}

/** `isPercent` is for an empty cell among percentages. */
export function scaleOf(setting: Setting, isPercent = setting.written.endsWith("%")): Scale {
  const factor = isPercent && setting.kind === "real" ? 100 : 1;
  const [value, isWhole] = [tidy(Number(setting.value) * factor), setting.kind === "whole"];
  const reach = Math.max(value === 0 ? factor : roundUp(2 * Math.abs(value)), isWhole ? 10 : 0);
  const top = factor === 100 && value <= 100 ? Math.min(reach, 100) : reach;
  const [low, high] = setting.limits?.map((limit) => tidy(limit * factor)) ?? [value < 0 ? -reach : 0, top];
  const [least, most] = [Math.min(low ?? 0, value), Math.max(high ?? 0, value)];
  const step = isWhole || most === least ? 1 : roundUp((most - least) / 100);
  return { unit: factor === 100 ? "%" : "", value, least, most, step };
}

/** What a text such as `40` or `2.5%` is in a scale's unit. NaN if it is no number. */
export function inUnit(text: string, { unit }: Scale): number {
  const number = text.trim() === "" ? NaN : Number(text.replace(/%$|_/g, ""));
  return tidy(number * (text.endsWith("%") ? 0.01 : 1) * (unit ? 100 : 1));
}

/** About a dozen values around the present one, which is among them. */
export function sweepValues(setting: Setting, scale: Scale, members: string[]): string {
  if (!isNumber(setting)) return (setting.kind === "truth" ? ["false", "true"] : members).join(",");
  const { value, unit } = scale;
  const isWhole = setting.kind === "whole";
  const size = Math.abs(value) || scale.most;
  const step = isWhole ? Math.max(1, Math.round(size / 12)) : roundUp(size / 12);
  // A count that is above 0 may well be a size or a divisor.
  const least = setting.limits || value <= 0 ? scale.least : isWhole ? 1 : 0;
  const most = setting.limits || (unit && value <= 100) ? (setting.limits ? scale.most : 100) : Infinity;
  const steps = (room: number) => Math.min(6, Math.floor(room / step + 1e-9));
  const [first, last] = [value - steps(value - least) * step, value + steps(most - value) * step];
  return `${tidy(first)}${unit}..${tidy(last)}${unit}${isWhole && step === 1 ? "" : `:${step}${unit}`}`;
}
