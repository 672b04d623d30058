/** What fills the middle of a page: the lobby, the pile, or the story of what has just happened. */

import { h, redraw, scroller } from "../dom.js";
import { inGame, isOver, me } from "../view.js";
import { listing, t } from "../words.js";
import { fan } from "./card.js";
import { ending } from "./ending.js";
import { slip } from "./mistake.js";
import { pile } from "./pile.js";
import { replay } from "./replay.js";
import { turnedPile, turning } from "./turned.js";

/** @import { Link } from "../link.js" */
/** @import { View } from "../view.js" */

/** @param {Link} link */
export function stage(link) {
  const story = scroller(h("div", { class: "story" }));
  const middle = pile(link);
  link.on("view", (view) => {
    const ended = view.phase === "focus" || isOver(view) ? link.justEnded : null;
    // Whoever is ready has finished looking back, and watches the hands come down. A turned pile's result stays.
    const lookingBack = isOver(view) || (view.phase === "focus" && !me(view)?.ready);
    const mistake = lookingBack && view.phase !== "won" ? view.mistake : null;
    const facts = inGame(view)
      ? [ended, mistake, lookingBack]
      : [view.phase, view.replay, view.house_rules, view.level || nextStep(view)];
    redraw(story, facts, () => {
      if (view.phase === "lobby") return [lobby(view)];
      const turned = ended?.face_down && ended.pile.length > 0 && turnedPile(ended);
      // Real cards that lay face down were timed as they were read out, which says nothing of the play.
      const levels = (isOver(view) ? view.replay : ended && lookingBack ? [ended] : []).filter(
        ({ shown, face_down }) => shown.length && !(face_down && view.deck !== null),
      );
      return [
        isOver(view) && ending(view),
        turned || (mistake && slip(view, mistake)),
        levels.length > 0 && replay(view, levels),
      ];
    });
    story.hidden = !story.children.length || view.reveal !== null;
    middle.hidden = !inGame(view) || view.reveal !== null;
  });
  return h("div", { class: "stage" }, turning(link), story, middle);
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
