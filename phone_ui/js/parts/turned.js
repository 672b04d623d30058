/** A face-down pile, while it is turned card by card and once it has been. */

import { drawing, h, redraw, setText, unseen } from "../dom.js";
import { listing, t } from "../words.js";
import { card } from "./card.js";
import { icon } from "./icons.js";

/** @import { Link } from "../link.js" */
/** @import { Level, Turned } from "../view.js" */

/** @param {Level} level @returns {Turned} */
export function judged({ pile, shown }) {
  /** @param {string} fate */
  const marked = (fate) => shown.filter(({ how }) => how === fate).map((one) => one.card);
  return { pile, early: marked("mistake"), skipped: marked("skipped") };
}

/** @param {Turned} turned */
export const verdict = ({ early }) =>
  early.length ? t("mistake.early", { cards: listing(early.map(String)) }) : t("mistake.in_order");

/** @param {Turned} turned */
const cards = ({ pile, early, skipped }) =>
  pile.map((number) => {
    if (early.includes(number)) return h("li", { class: "early" }, card(number), icon("cross"), fate("mistake"));
    return skipped.includes(number)
      ? h("li", { class: "missed" }, card(number), fate("skipped"))
      : h("li", {}, card(number));
  });

/** @param {string} how */
const fate = (how) => unseen(`: ${t(`replay.${how}`)}`);

/** @param {Level} level */
export function turnedPile(level) {
  const turned = judged(level);
  const title = h("h2", {}, verdict(turned));
  return h("section", { class: "turned", "--count": level.pile.length }, title, h("ol", {}, ...cards(turned)));
}

/** The card just turned is large, beside the rest of the pile or else the card that it has shown up. @param {Link} link */
export function turning(link) {
  const [title, beside, latest, row] = [h("h2"), h("span"), h("span", { class: "latest" }), h("ol")];
  const scene = h("div", {}, title, drawing("pair", beside, latest), row);
  const element = h("section", { class: "turned turning", hidden: true }, scene);
  link.on("view", ({ reveal }) => {
    element.hidden = !reveal;
    const { pile = [], early = [], skipped = [], left = 0 } = reveal ?? {};
    const top = pile.at(-1) ?? 0;
    const culprit = skipped.includes(top) && early.find((number) => number > top);
    element.style.setProperty("--count", String(pile.length + left));
    setText(title, early.length ? verdict({ pile, early, skipped }) : t("mistake.turning"));
    beside.className = culprit ? "early" : "";
    redraw(beside, [culprit, !left], () => (culprit ? [card(culprit), icon("cross")] : [left > 0 && card(null)]));
    redraw(latest, top, () => [top > 0 && card(top)]);
    redraw(row, [pile, skipped], () => cards({ pile, early, skipped }));
  });
  return element;
}
