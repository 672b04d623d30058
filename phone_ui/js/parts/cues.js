/** The visible twin of each sound: a word, a sign, and light around the edge of the screen. */

import { drawing, h } from "../dom.js";
import { t } from "../words.js";
import { icon } from "./icons.js";

/** @import { Link } from "../link.js" */

const SHOWN_MS = 1600;

/** @type {Record<string, string>} */
const SIGNS = {
  join: "plus",
  open: "sun",
  pause: "pause",
  mistake: "cross",
  too_soon: "cross",
  vote: "ask",
  shuriken: "shuriken",
  level: "tick",
  won: "spark",
  lost: "moon",
};

/** @param {Link} link */
export function cues(link) {
  const element = drawing("cues");
  link.on("cue", ({ cue }) => {
    // The tick's twin is the card itself, as it lands on the pile.
    if (!(cue in SIGNS)) return;
    const twin = h("div", { "data-cue": cue }, h("p", {}, icon(SIGNS[cue]), t(`cue.${cue}`)));
    element.append(twin);
    setTimeout(() => twin.remove(), SHOWN_MS);
  });
  return element;
}
