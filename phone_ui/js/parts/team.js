/** How the team stands: the level, lives and shurikens, and the track of levels with their rewards. */

import { drawing, h, redraw, unseen } from "../dom.js";
import { t } from "../words.js";
import { icon } from "./icons.js";

/** @import { Link } from "../link.js" */
/** @import { View } from "../view.js" */

/** @param {Link} link */
export function heading(link) {
  const element = h("h1", { class: "level" });
  link.on("view", ({ level, levels, lesson, face_down, deck }) => {
    const notes = [face_down && t("heading.face_down"), deck && t("heading.deck")].filter(Boolean);
    redraw(element, [level, levels, lesson, notes], () => {
      if (!level) return [t("title")];
      if (lesson) return [t("heading.lesson")];
      const note = notes.length > 0 && h("em", {}, ` ${notes.join(" · ")}`);
      return [t("heading.level", { level }), " ", h("small", {}, t("heading.of", { levels })), note];
    });
  });
  return element;
}

/** @param {Link} link */
export function stock(link) {
  const [lives, shurikens] = [h("p"), h("p")];
  const element = h("div", { class: "stock" }, lives, shurikens);
  link.on("view", (view) => {
    element.hidden = !view.level;
    redraw(lives, view.lives, () => tally("life", view.lives, "team.lives"));
    redraw(shurikens, view.shurikens, () => tally("shuriken", view.shurikens, "team.shurikens"));
  });
  return element;
}

/** @param {string} name @param {number} count @param {string} key */
const tally = (name, count, key) => [drawing("tally", icon(name), String(count)), unseen(t(key, { count }))];

/** @param {Link} link */
export function track(link) {
  const element = h("div", { class: "track" });
  link.on("view", (view) => {
    element.hidden = !view.level || Boolean(view.lesson);
    const reached = view.phase === "won" ? Infinity : view.level;
    redraw(element, [reached, view.levels, view.rewards], () => {
      const levels = Array.from({ length: view.levels }, (_, index) => index + 1).slice(view.first_level - 1);
      const next = levels.find((level) => level >= reached && view.rewards[level]);
      return [
        drawing("steps", ...levels.map((level) => step(view, level, reached))),
        next ? unseen(t(`team.next_${view.rewards[next]}`, { level: next })) : null,
      ];
    });
  });
  return element;
}

/** @param {View} view @param {number} level @param {number} reached */
function step(view, level, reached) {
  const state = level < reached ? "done" : level === reached ? "now" : "ahead";
  const reward = level >= reached && view.rewards[level]; // One that is past may not have been given.
  return h("span", { class: state }, h("i", {}, reward ? icon(reward) : h("u")));
}
