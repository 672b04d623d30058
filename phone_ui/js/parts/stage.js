/** What fills the middle of a page: the lobby, the pile, or the story of what has just happened. */

import { h, redraw, scroller } from "../dom.js";
import { inGame, isOver, me } from "../view.js";
import { listing, t } from "../words.js";
import { fan } from "./card.js";
import { ending } from "./ending.js";
import { slip, turnedPile } from "./mistake.js";
import { pile } from "./pile.js";
import { replay } from "./replay.js";

/** @import { Child } from "../dom.js" */
/** @import { Link } from "../link.js" */
/** @import { Level, View } from "../view.js" */

/** @param {Link} link */
export function stage(link) {
  const story = scroller(h("div", { class: "story" }));
  const middle = pile(link);
  let playedLevel = 0;
  link.on("view", (view) => {
    if (view.phase === "playing" || !inGame(view)) playedLevel = view.phase === "playing" ? view.level : 0;
    const justDealt = playedLevel !== view.level && !view.pile_size && !view.discards.length;
    // Whoever is ready has finished looking back, and watches the ring close instead.
    const lookingBack = view.phase === "focus" && !me(view)?.ready;
    const ended = lookingBack && justDealt ? view.last_level : null;
    const mistake = lookingBack || view.phase === "lost" ? view.mistake : null;
    const facts = inGame(view)
      ? [ended, mistake]
      : [view.phase, view.replay, view.house_rules, view.level || nextStep(view)];
    redraw(story, facts, () => {
      if (view.phase === "lobby") return [lobby(view)];
      const level = isOver(view) ? view.last_level : ended;
      return [isOver(view) && ending(view), ...lookBack(view, level, mistake)];
    });
    story.hidden = !story.children.length;
    middle.hidden = !inGame(view);
  });
  return h("div", { class: "stage" }, story, middle);
}

/** @param {View} view @param {Level | null} level @param {View["mistake"]} mistake @returns {Child[]} */
function lookBack(view, level, mistake) {
  const turned = level?.face_down && level.pile.length > 0 && turnedPile(level);
  const levels = (isOver(view) ? view.replay : level ? [level] : []).filter(({ shown }) => shown.length);
  const reward = level && level.level < view.level ? view.rewards[level.level] : undefined;
  return [turned || (mistake && slip(view, mistake)), levels.length > 0 && replay(view, levels, reward)];
}

/** @param {View} view */
function nextStep({ asleep, deck, can_say }) {
  if (asleep) return t("lobby.asleep");
  if (deck !== null) return t("lobby.deck", { count: deck });
  return t(can_say.includes("start") ? "lobby.enough" : "lobby.few");
}

/** @param {View} view */
function lobby(view) {
  const rules = listing(view.house_rules.map((rule) => t(`house_rule.${rule}`)));
  return h(
    "section",
    { class: "lobby" },
    fan([3, 24, 50, 76, 98]),
    h("h2", {}, t("lobby.heading")),
    h("p", {}, nextStep(view)),
    rules && h("p", { class: "hint" }, t("lobby.house_rules", { rules })),
  );
}
