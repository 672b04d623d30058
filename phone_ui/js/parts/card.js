/** The cards run through one day: 1 is first light, 50 is noon and 100 is night. */

import { h } from "../dom.js";

/** The card at which each sky is reached, with its colour overhead and at the horizon. */
const SKIES = [
  { at: 1, high: [74, 78, 140], low: [250, 166, 140] },
  { at: 20, high: [118, 168, 214], low: [255, 222, 170] },
  { at: 48, high: [62, 164, 204], low: [198, 240, 226] },
  { at: 62, high: [112, 144, 218], low: [255, 228, 172] },
  { at: 74, high: [210, 128, 146], low: [255, 206, 118] },
  { at: 86, high: [112, 66, 134], low: [246, 124, 104] },
  { at: 100, high: [24, 28, 74], low: [132, 84, 156] },
];

/** @param {number} number */
function daylight(number) {
  const next = SKIES.findIndex((sky, index) => index > 0 && sky.at >= number);
  const [from, to] = [SKIES[next - 1], SKIES[next]];
  const share = (number - from.at) / (to.at - from.at);
  /** @param {"high" | "low"} part */
  const mix = (part) => `rgb(${from[part].map((value, i) => Math.round(value + (to[part][i] - value) * share))})`;
  const angle = (Math.PI * number) / 101;
  return {
    "--high": mix("high"),
    "--low": mix("low"),
    "--sun-x": `${50 - 32 * Math.cos(angle)}%`,
    "--sun-y": `${45 - 29 * Math.sin(angle)}%`,
  };
}

/** Its size is its font size. @param {number | null} number Null for a card that lies face down. */
export function card(number, classes = "") {
  if (number === null) return h("span", { class: `card back ${classes}` });
  return h(
    "span",
    { class: `card ${classes}`, ...daylight(number) },
    h("b", { class: number > 99 && "wide" }, String(number)),
  );
}

/** A hand of cards spread out, as an ornament. @param {number[]} numbers */
export function fan(numbers) {
  const cards = numbers.map((number, index) => h("span", { "--turn": index - (numbers.length - 1) / 2 }, card(number)));
  return h("div", { class: "fan", "aria-hidden": true }, ...cards);
}
