/** The one way that a page speaks: through the screen reader or through the phone's voice, never both. */

import { h } from "../dom.js";
import { ownVoice, settings } from "../settings.js";
import { t } from "../words.js";

/** @import { Link } from "../link.js" */
/** @import { Manner, Voice } from "./voice.js" */

const KEPT_LINES = 4;
const LETTER_MS = 150; // A screen reader does not tell when it has finished a hand, and numbers are slow to say.

export class Announcer {
  #voice;
  #urgent = h("div", { "aria-live": "assertive" });
  #polite = h("div", { "aria-live": "polite" });
  #cardsUntil = 0;
  /** Must be on the page, empty, before anything is said. */
  element = h("div", { class: "unseen" }, this.#urgent, this.#polite);

  /** @param {Link} link @param {Voice} [voice] */
  constructor(link, voice) {
    this.#voice = voice;
    /** @type {(text: string) => boolean} Whether the page has said this itself, should it be the next line. */
    let isEcho = () => false;
    link.on("notice", (notice) => {
      this.say(notice, { topic: "notice" });
      isEcho = (text) => text === notice;
    });
    link.on("cue", ({ cue }) => (isEcho = () => cue === "vote" && Boolean(this.#ownVoice)));
    link.on("line", ({ text, manner }) => {
      const said = isEcho(text);
      isEcho = () => false;
      // In open play only the hand is spoken, but every line about a pile that is being turned is.
      if (said || (!link.view?.reveal && (link.view?.phase === "playing" || manner === "number"))) return;
      if (!this.#ownVoice || settings.get("read_captions") || link.view?.muted) this.add(text);
    });
    link.on("trouble", (trouble) => this.say(t(trouble || "online"), { topic: trouble || "online" }));
    settings.on("change", (name) => name === "spoken_by" && this.hush());
  }

  get #ownVoice() {
    return ownVoice() ? this.#voice : undefined;
  }

  /** Says this as soon as it may, in place of all that gives way to it. @param {string} text @param {Manner} manner */
  say(text, manner = {}) {
    // There may be no voice at all to say that there is none for the cards, so a screen reader gets that too.
    this.#ownVoice?.say(text, manner);
    if (this.#ownVoice && text !== t("eyes_free.no_voice")) return;
    for (const line of this.element.querySelectorAll("p")) {
      if ([manner.topic, ""].includes(line.dataset.topic)) line.remove();
    }
    const now = performance.now();
    this.#post(manner.topic !== "hand" && now < this.#cardsUntil ? this.#polite : this.#urgent, text, manner);
    if (manner.topic === "hand") this.#cardsUntil = manner.cards ? now + LETTER_MS * text.length : 0;
  }

  /** Says this in its turn. @param {string} text @param {Manner} manner */
  add(text, manner = {}) {
    if (this.#ownVoice) this.#ownVoice.add(text, manner);
    else this.#post(this.#polite, text, manner);
  }

  hush() {
    this.#voice?.hush();
    this.#urgent.replaceChildren();
    this.#polite.replaceChildren();
  }

  /**
   * It is a new node each time, or the same text would not be read twice.
   * @param {HTMLElement} region @param {string} text @param {Manner} manner
   */
  #post(region, text, { topic = "" }) {
    region.append(h("p", { "data-topic": topic }, text));
    if (region.children.length > KEPT_LINES) region.firstChild?.remove();
  }
}
