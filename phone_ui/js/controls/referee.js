/** With real cards the hub knows no hands, so any page may tell it what happened. */

import { button, enable, form, h, setText } from "../dom.js";
import { refereeing } from "../view.js";
import { t } from "../words.js";
import { commandButton } from "./commands.js";

/** @import { Link } from "../link.js" */

const HIGHEST_CARD = 100;

/** @param {Link} link */
export function referee(link) {
  const input = h("input", { id: "card", inputmode: "numeric", maxlength: 3, autocomplete: "off" });
  /** @param {string} type */
  const call = (type) => {
    const card = /^\d+$/.test(input.value.trim()) ? Number(input.value) : 0;
    if (card < 1 || card > HIGHEST_CARD) link.emit("notice", t("referee.bad_card"));
    else if (link.send({ type, card })) input.value = "";
  };
  const lay = h("button", {}, t("referee.lay"));
  const correct = button({}, () => call("correct"), t("referee.correct"));
  const entry = form({ class: "call" }, () => call("play"), h("label", { for: "card" }, t("referee.card")), input, lay);
  const events = ["mistake", "level_complete", "turn_over", "undo"].map((type) => commandButton(link, { type }));
  const row = h("div", { class: "offers" }, ...events, correct);
  const title = h("h2", { class: "unseen" }, t("referee.heading"));
  const deal = h("p", { class: "deal" });
  const element = h("section", { class: "referee", hidden: true }, title, deal, entry, row);
  link.watch((view) => {
    element.hidden = !refereeing(view);
    const dealing = view.phase === "focus" && view.cards_left === view.level * (view.deck ?? 0);
    setText(deal, dealing ? t("referee.deal", { count: view.level }) : "");
    enable(lay, link.can("play"));
    enable(correct, link.online);
    correct.hidden = !view.can.includes("correct");
  });
  return element;
}
