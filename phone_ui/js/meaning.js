/**
 * What a press in the middle of the screen means just now: start, ready, play, or an answer to one question.
 * The big button and the answers take each other's places, so they share one guard.
 */

import { Emitter } from "./emitter.js";
import { Guard } from "./guard.js";
import { settings } from "./settings.js";
import { hubTurns, inGame } from "./view.js";
import { listing, t } from "./words.js";

/** @import { Link } from "./link.js" */
/** @import { View } from "./view.js" */
/**
 * How this player learns of a change: by eye, from a screen reader, from the hub's voice, or from the phone's own.
 * @typedef {"eye" | "reader" | "hub" | "voice"} Sense
 */

const LATEST_MS = 2000;
// The page cannot tell when the hub has put its question, so it allows for the cue and for a slow voice.
const CUE_MS = 1000;
const LETTER_MS = 70;

/**
 * Real cards are laid on a real table, so there the button is never Play. Whoever has to hear their next hand cannot
 * be ready for it while the last pile is being turned, so their press only skips that.
 * @param {View} view
 */
export function due(view) {
  if (hubTurns(view) && settings.get("spoken_by") !== "off") return "skip";
  if (!inGame(view)) return "start";
  return view.phase === "focus" || view.deck !== null ? "ready" : "play";
}

/** Whether the big button can do anything for this phone. A latecomer has no cards. @param {View} view */
export const isOfUse = (view) =>
  view.deck !== null || view.you !== null || (due(view) === "start" && view.can.includes("start"));

/** @param {View} view */
export function questionText(view) {
  return view.agreed ? t("question.agreed") : t(`question.${view.question}`, { about: listing(view.about) });
}

/** Who must answer a question to which this page cannot say yes. A vote is plainly the players'. @param {View} view */
export function answerersText({ question, can, players, you }) {
  if (!question || question === "shuriken" || can.includes("yes")) return "";
  if (you === null && ["go_on", "stand_in"].includes(question)) return ""; // The view does not say who asked.
  const others = players.filter((player) => player.connected && !player.bot && player.id !== you);
  const names = listing(
    others.map((player) => player.name),
    "disjunction",
  );
  return names ? t("question.for_others", { names }) : t("question.for_hub");
}

/** What to do with the real cards in this focus. @param {View} view */
export const choreText = ({ chore, level }) => (chore ? t(`referee.${chore}`, { count: level }) : "");

/** When a press was made, however late a busy phone gets to it. A stamp that is far off is ignored. @param {Event} event */
export function moment({ timeStamp }) {
  const now = performance.now();
  return Math.abs(now - timeStamp) < LATEST_MS ? timeStamp : now;
}

/** @extends {Emitter<{change: null, counts: null}>} */
export class Meaning extends Emitter {
  guard = new Guard();
  #sense;
  #timer = 0;
  /** Rises with each meaning, so that a line about an earlier one does not count as saying this one. */
  #serial = 0;
  #spoken = -1;

  /** @param {Link} link @param {() => Sense} sense */
  constructor(link, sense = () => "eye") {
    super();
    this.#sense = sense;
    link.on("view", (view) => this.#follow(view));
  }

  /** The phone's voice has yet to say what a press would do. */
  get unspoken() {
    return this.#sense() === "voice" && this.#spoken !== this.#serial;
  }

  /** Whether a press would count now. If time alone will bring that about, "counts" is emitted then. */
  get settled() {
    const wait = this.guard.wait(performance.now());
    if (!wait) return !this.unspoken; // A running timer is left to fire, for any caller that was told no.
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.emit("counts", null), wait);
    return false;
  }

  /** Returns the function to call once the present meaning has been said. */
  whenSpoken() {
    const serial = this.#serial;
    return () => {
      this.#spoken = Math.max(this.#spoken, serial);
      this.emit("counts", null);
    };
  }

  /** The player cannot have heard the present meaning. */
  forget() {
    this.#serial++;
  }

  /**
   * Calls `act` for each press of the control that was meant, and else `ignore`.
   * @param {HTMLElement} control @param {(event: MouseEvent) => void} act @param {(event: MouseEvent) => void} ignore
   */
  watch(control, act, ignore) {
    control.addEventListener("pointerdown", () => this.guard.touch());
    control.addEventListener("click", (event) => {
      if (this.guard.press(moment(event), event.detail > 0) && !this.unspoken) act(event);
      else ignore(event);
    });
  }

  /** @param {View} view */
  #follow(view) {
    const [sense, now] = [this.#sense(), performance.now()];
    const meaning = view.question ? `${view.question} ${view.round}` : isOfUse(view) ? due(view) : "";
    if (!this.guard.mean(meaning, now, sense !== "eye" && !view.question)) return;
    if (view.question && sense === "hub") this.guard.closeUntil(now + CUE_MS + LETTER_MS * questionText(view).length);
    this.forget();
    this.emit("change", null);
  }
}
