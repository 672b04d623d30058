/** With real cards the hub knows no hands, so any page may tell it what happened. No button here comes or goes. */

import { button, enable, form, h, setText } from "../dom.js";
import { icon } from "../parts/icons.js";
import { refereeing } from "../view.js";
import { t } from "../words.js";
import { keptButton } from "./commands.js";

/** @import { Link } from "../link.js" */
/** @import { View } from "../view.js" */

const HIGHEST_CARD = 100;
const SECOND_THOUGHTS_MS = 15_000;

/** @param {View} view */
export function dealText(view) {
  const dealing = view.phase === "focus" && view.deck !== null && view.cards_left === view.level * view.deck;
  return dealing ? t("referee.deal", { count: view.level }) : "";
}

/** The two buttons that a whole game can be refereed with, along the bottom edge. @param {Link} link */
export function reports(link) {
  const buttons = Object.entries({ mistake: "cross", level_complete: "tick" }).map(([type, sign]) => {
    const control = keptButton(link, { type }, icon(sign), t(`command.${type}`));
    control.className = type;
    return control;
  });
  const element = h("footer", { class: "reports", hidden: true }, ...buttons);
  link.on("view", (view) => (element.hidden = view.deck === null));
  return element;
}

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
  const [turnOver, undo] = ["turn_over", "undo"].map((type) => keptButton(link, { type }, t(`command.${type}`)));
  const row = h("div", { class: "offers" }, correct, undo, another(link), turnOver);
  const title = h("h2", { class: "unseen" }, t("referee.heading"));
  const deal = h("p", { class: "deal" });
  const element = h("section", { class: "referee", hidden: true }, title, deal, entry, row);
  link.watch((view) => {
    element.hidden = !refereeing(view);
    turnOver.hidden = !view.face_down;
    setText(deal, dealText(view));
    enable(lay, link.can("play"));
    enable(correct, link.can("correct"));
  });
  return element;
}

/** For when the hub took this page's tap for something that it had counted already. @param {Link} link */
function another(link) {
  let [type, timer] = ["", 0];
  const offer = (request = "") => {
    type = request;
    enable(control, Boolean(type));
    clearTimeout(timer);
    if (type) timer = setTimeout(() => offer(), SECOND_THOUGHTS_MS);
  };
  const control = button({}, () => link.send({ type, another: true }) && offer(), t("referee.another"));
  link.on("refused", ({ reason, request }) => reason === "already_counted" && offer(request));
  offer();
  return control;
}
