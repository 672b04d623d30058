/**
 * Yes and No for an offer: a question that holds nothing up, and whose full words are in the caption. They come
 * unasked, so a page puts them far from the big button.
 */

import { h, setText } from "../dom.js";
import { me } from "../view.js";
import { t } from "../words.js";
import { commandButton } from "./commands.js";

/** @param {import("../view.js").View} view */
function isAnswerable(view) {
  const { offer, question, can, phase } = view;
  if (!offer || offer === "voices" || question || !can.includes("yes")) return false;
  if (offer === "nudge" && me(view)?.ready) return false; // It asks someone else.
  return phase !== "playing" || offer === "set";
}

/** @param {import("../link.js").Link} link */
export function offerAnswers(link) {
  const title = h("p", { id: "offer" });
  const answers = ["yes", "no"].map((type) => commandButton(link, { type }, undefined, isAnswerable));
  const element = h(
    "div",
    { class: "offer", role: "group", "aria-labelledby": title.id, hidden: true },
    title,
    ...answers,
  );
  link.watch((view) => {
    element.hidden = !isAnswerable(view);
    if (element.hidden) return;
    setText(title, t(`offer.${view.offer === "nudge" && view.phase === "lobby" ? "start" : view.offer}`));
  });
  return element;
}
