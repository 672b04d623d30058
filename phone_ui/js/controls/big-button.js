/**
 * One button does the one thing due: start, ready, then play. It is never rebuilt, so a screen reader's focus stays
 * on it for a whole game. It bears the lowest card, for eyes only.
 */

import { drawing, enable, h, redraw, setText } from "../dom.js";
import { signal } from "../ear/signals.js";
import { Guard } from "../guard.js";
import { card } from "../parts/card.js";
import { settings } from "../settings.js";
import { inGame, me } from "../view.js";
import { listing, t } from "../words.js";

/** @import { Hand } from "../hand.js" */
/** @import { Link } from "../link.js" */
/** @import { View } from "../view.js" */

const LATEST_MS = 2000;

/** @param {View} view */
function due(view) {
  if (!inGame(view)) return "start";
  return view.phase === "focus" ? "ready" : "play";
}

/** Real cards are laid on a real table, and a latecomer has none. @param {View} view */
function isOfUse(view) {
  if (view.deck !== null) return due(view) !== "play";
  return view.you !== null || (due(view) === "start" && view.can.includes("start"));
}

/** @param {View} view @param {number | undefined} lowest */
function hint(view, lowest) {
  if (view.phase === "asking") return t("hand.paused");
  if (view.phase === "playing") return lowest ? "" : t("hand.empty");
  if (view.phase !== "focus" || view.deck !== null) return "";
  const others = view.players.filter((player) => !player.ready || (!player.connected && player.cards));
  if (others.some((player) => player.id === view.you)) return t("hand.get_ready");
  const names = listing(others.map((player) => player.name));
  return names ? t("hand.waiting_for", { names }) : t("hand.all_ready");
}

/** When a press was made, however late a busy phone gets to it, unless its stamp is past belief. @param {Event} event */
function moment({ timeStamp }) {
  const now = performance.now();
  return Math.abs(now - timeStamp) < LATEST_MS ? timeStamp : now;
}

export class BigButton {
  #link;
  #hand;
  #guard = new Guard();
  #timer = 0;
  #label = h("span", { class: "label" });
  #hint = h("div", { id: "due-hint", class: "hint", "aria-hidden": true });
  face = drawing("face");
  element = h("button", { type: "button", class: "big" }, this.face, h("div", {}, this.#label, this.#hint));

  /** @param {Link} link @param {Hand} hand */
  constructor(link, hand) {
    this.#link = link;
    this.#hand = hand;
    this.element.setAttribute("aria-describedby", this.#hint.id);
    this.element.addEventListener("pointerdown", () => this.#guard.touch());
    this.element.addEventListener("click", (event) => this.#press(event));
    this.element.addEventListener("contextmenu", (event) => event.preventDefault());
    hand.on("change", () => this.#show());
    link.on("online", () => this.#show());
  }

  /** @param {View} view */
  #possible(view) {
    const action = due(view);
    if (action === "play") return this.#link.online && view.phase === "playing" && this.#hand.cards.length > 0;
    // With too few seats, Start has the hub explain how to join.
    return action === "start" ? this.#link.online : this.#link.can(action);
  }

  /** @param {MouseEvent} event */
  #press(event) {
    const { view } = this.#link;
    if (!view || this.element.closest("[hidden]")) return;
    const now = moment(event);
    if (!this.#guard.press(now, event.detail > 0) || !this.#possible(view)) return signal("ignored");
    if (due(view) === "play") {
      const [lowest, next] = this.#hand.cards;
      this.#guard.played(lowest, next, now);
      this.#hand.play();
    } else if (this.#link.send({ type: due(view) })) signal("ready");
  }

  #show() {
    const { view } = this.#link;
    if (!view) return;
    const [action, lowest] = [due(view), this.#hand.cards[0]];
    const now = performance.now();
    const changed = this.#guard.mean(
      view.phase === "asking" || !isOfUse(view) ? "" : action,
      now,
      settings.get("eyes_free"),
    );
    this.element.dataset.due = action;
    this.element.hidden = !isOfUse(view);
    setText(this.#label, t(`command.${action}`));
    setText(this.#hint, hint(view, lowest));
    redraw(this.face, [lowest, action === "start"], () => [action !== "start" && lowest ? card(lowest) : null]);

    // A screen reader would read out every brief "unavailable", over the next card.
    const wait = settings.get("ear") === "reader" ? 0 : this.#guard.wait(now);
    this.element.classList.toggle("idle", !this.#possible(view) || (action === "ready" && Boolean(me(view)?.ready)));
    enable(this.element, this.#possible(view) && !wait);
    clearTimeout(this.#timer);
    if (wait) this.#timer = setTimeout(() => this.#show(), wait);
    if (changed) this.element.dispatchEvent(new Event("due"));
  }
}
