/** The end of a game: the sun comes up on a win, and the moon on a loss. */

import { drawing, h } from "../dom.js";
import { t } from "../words.js";
import { fan } from "./card.js";
import { icon } from "./icons.js";

/** @import { View } from "../view.js" */

const SPARKS = 22;

/** @param {View} view */
export const endingText = ({ phase, level, first_level, levels, lives }) =>
  phase === "won"
    ? t("ending.won_text", { levels: levels - first_level + 1, count: lives })
    : t("ending.lost_text", { level, levels });

/** @param {View} view */
export function ending(view) {
  const { phase } = view;
  const won = phase === "won";
  // Steps of the golden ratio scatter evenly, and the same on every phone.
  const sparks = Array.from({ length: SPARKS }, (_, n) =>
    h("i", { "--x": (n * 61.8) % 100, "--y": (n * 27.7) % 52, "--n": n, "--size": 1 + (n % 3) }, icon("spark")),
  );
  return h(
    "section",
    { class: `ending ${phase}` },
    drawing("sky", h("div", {}, h("span", { class: "orb" }), ...sparks, won && fan([1, 17, 33, 50, 67, 83, 100]))),
    h("h2", {}, t(`ending.${phase}`)),
    h("p", {}, endingText(view)),
  );
}
