/** Small drawings on a 24 by 24 grid. They take the colour of the text, and never carry a meaning alone. */

import { svg } from "../dom.js";

/** @type {Record<string, string>} */
const SOLID = {
  life: "M12 21.5C5.5 17 2.5 13 2.5 9a5.2 5.2 0 0 1 9.5-2.9A5.2 5.2 0 0 1 21.5 9c0 4-3 8-9.5 12.5z",
  shuriken: "M14 .5 15 8.5l8.5 5.5-8 1-5.5 8.5-1-8L.5 10l8-1zM12 10a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  hand: "M7 13V5a1.25 1.25 0 0 1 2.5 0v6h.6V2.8a1.25 1.25 0 0 1 2.5 0V11h.6V4a1.25 1.25 0 0 1 2.5 0v7.5h.6V7a1.2 1.2 0 0 1 2.4 0v8.5c0 4-2.3 7-6.2 7-2.8 0-4.3-1.2-5.7-3.5L3 12.8c-.8-1.5 1-2.7 2.1-1.4z",
  spark: "M12 0c1 8 4 11 12 12-8 1-11 4-12 12-1-8-4-11-12-12 8-1 11-4 12-12z",
};

/** @type {Record<string, string>} */
const LINE = {
  menu: "M4 7h16M4 12h16M4 17h16",
  cross: "m6 6 12 12M18 6 6 18",
  tick: "m5 12.5 4.5 4.5L19 7.5",
  headphones: "M4 15v-3a8 8 0 0 1 16 0v3M4 14h3v6H5a1 1 0 0 1-1-1zm16 0h-3v6h2a1 1 0 0 0 1-1z",
  pause: "M9 6v12m6-12v12",
  sun: "M3 18h18M7 18a5 5 0 0 1 10 0M12 6v3M4.5 10l2 2m13-2-2 2",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  ask: "M8.5 9a3.5 3.5 0 1 1 5.5 2.9c-1.3.9-2 1.5-2 3.1m0 4v.01",
  away: "M3 9.5a14 14 0 0 1 18 0M7 14a8 8 0 0 1 10 0m-5 5v.01M4 3l16 18",
  bot: "M6 8h12a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zm6 0V4m-3 9v1m6-1v1",
  plus: "M12 5v14M5 12h14",
};

/** Seats differ in shape as well as colour. */
const SEATS = [
  "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z",
  "M12 1.5 22.5 12 12 22.5 1.5 12z",
  "M12 2.5 22.5 21h-21z",
  "M4 4h16v16H4z",
  "m12 1 3.4 7 7.6 1.2-5.5 5.4 1.3 7.6-6.8-3.6-6.8 3.6 1.3-7.6L1 9.2 8.6 8z",
  "M8.5 2h7v6.5H22v7h-6.5V22h-7v-6.5H2v-7h6.5z",
];

/** @param {string} classes @param {string} d */
const picture = (classes, d) =>
  svg("svg", { class: `icon ${classes}`, viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d }));

/** @param {string} name */
export const icon = (name) => (name in SOLID ? picture(`is-${name}`, SOLID[name]) : picture("line", LINE[name]));

/** @param {number} place In the view's list of players; -1 for a card that is nobody's. */
export const seatMark = (place) => picture(`seat-${place}`, SEATS[place] ?? SEATS[0]);
