/** What went wrong, at a glance: the card that came too soon, and those that it skipped. */

import { drawing, h, unseen } from "../dom.js";
import { playerAt } from "../view.js";
import { listing, t } from "../words.js";
import { card } from "./card.js";
import { icon } from "./icons.js";

/** @import { View } from "../view.js" */

/** @param {View} view @param {NonNullable<View["mistake"]>} mistake */
export function slip(view, mistake) {
  const skipped = mistake.skipped.map((shown) => ({ card: shown.card, name: playerAt(view, shown.seat)?.name ?? "" }));
  const named = skipped.map((held) => (held.name ? t("mistake.held", held) : String(held.card)));
  const laid = mistake.card;
  return h(
    "section",
    { class: "slip", "--count": skipped.length + 1 },
    h("h2", {}, t(laid ? "mistake.heading" : "cue.mistake")),
    laid && named.length ? unseen(t("mistake.text", { card: laid, skipped: listing(named) })) : null,
    drawing(
      "row",
      ...skipped.map((held) => h("span", { class: "missed" }, card(held.card), h("bdi", {}, held.name))),
      laid ? h("span", { class: "early" }, card(laid), icon("cross"), h("bdi", {}, t("mistake.laid"))) : null,
    ),
  );
}
