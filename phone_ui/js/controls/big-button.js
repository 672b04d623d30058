/**
 * One button does the one thing due: start, ready, then play. It is never rebuilt, so a screen reader's focus stays
 * on it for a whole game. It shows the lowest card, which is hidden from screen readers.
 */

import { drawing, enable, h, redraw, setText } from "../dom.js";
import { signal } from "../eyes-free/signals.js";
import { choreText, due, isOfUse, moment } from "../meaning.js";
import { card } from "../parts/card.js";
import { isFramed, settings } from "../settings.js";
import { awaited, hubTurns, isAlone, me } from "../view.js";
import { listing, t } from "../words.js";
import { prospects } from "./join.js";
import { restingHand, takesHand } from "./resting-hand.js";

/** @import { Hand } from "../hand.js" */
/** @import { Link } from "../link.js" */
/** @import { Meaning } from "../meaning.js" */
/** @import { View } from "../view.js" */

/** @param {View} view @param {number | undefined} lowest */
function hint(view, lowest) {
  if (!isOfUse(view)) return prospects(view);
  if (view.phase === "asking") return t("hand.paused");
  if (view.deck !== null) return choreText(view);
  if (isAlone(view)) return t("hand.alone");
  if (view.phase !== "focus") return view.phase === "playing" && !lowest ? t("hand.empty") : "";
  if (hubTurns(view)) return due(view) === "ready" ? t("hand.skips") : "";
  if (!me(view)?.ready) return t(takesHand(view) ? "hand.lay_hand" : "hand.get_ready");
  const names = listing(awaited(view));
  return names ? t("hand.waiting_for", { names }) : t("hand.all_ready");
}

export class BigButton {
  #link;
  #hand;
  #meaning;
  #label = h("span", { class: "label" });
  #hint = h("div", { id: "due-hint", class: "hint", "aria-hidden": true });
  face = drawing("face");
  element = h("button", { type: "button", class: "big" }, this.face, h("div", {}, this.#label, this.#hint));

  /** @param {Link} link @param {Hand} hand @param {Meaning} meaning */
  constructor(link, hand, meaning) {
    this.#link = link;
    this.#hand = hand;
    this.#meaning = meaning;
    this.element.setAttribute("aria-describedby", this.#hint.id);
    const onlyLifted = restingHand(this.element, link, meaning);
    meaning.watch(
      this.element,
      (event) => onlyLifted(event) || this.#press(event),
      (event) => onlyLifted(event) || signal("ignored"),
    );
    this.element.addEventListener("contextmenu", (event) => event.preventDefault());
    hand.on("change", () => this.#show());
    link.on("online", () => this.#show());
    meaning.on("counts", () => this.#show());
    settings.on("change", () => this.#show());
  }

  /** @param {View} view */
  #possible(view) {
    const action = due(view);
    if (action === "play") return this.#link.online && view.phase === "playing" && this.#hand.cards.length > 0;
    // With too few seats, Start has the hub explain how to join.
    return action === "ready" ? this.#link.can(action) : this.#link.online && isOfUse(view);
  }

  /** @param {MouseEvent} event */
  #press(event) {
    const { view } = this.#link;
    if (!view || this.element.closest("[hidden]")) return;
    if (!this.#possible(view)) {
      signal("ignored");
      this.element.dispatchEvent(new Event("idle"));
    } else if (hubTurns(view)) {
      this.#link.skipReveal();
      if (due(view) === "ready" && this.#link.can("ready")) this.#press(event);
    } else if (due(view) === "play") {
      const [lowest, next] = this.#hand.cards;
      this.#meaning.guard.played(lowest, next, moment(event));
      this.#hand.play();
    } else if (this.#link.send({ type: due(view) })) signal("ready");
  }

  #show() {
    const { view } = this.#link;
    if (!view) return;
    const [action, lowest] = [due(view), this.#hand.cards[0]];
    this.element.dataset.due = action;
    this.element.hidden = !isOfUse(view) && !isFramed();
    setText(this.#label, t(action === "skip" ? "hand.skip" : `command.${action}`));
    setText(this.#hint, hint(view, lowest));
    redraw(this.face, [lowest, action === "start"], () => [action !== "start" && lowest ? card(lowest) : null]);

    this.element.classList.toggle("idle", !this.#possible(view) || (action === "ready" && Boolean(me(view)?.ready)));
    // A screen reader would read out every brief "unavailable", over the next card.
    enable(this.element, this.#possible(view) && (settings.get("spoken_by") === "reader" || this.#meaning.settled));
  }
}
