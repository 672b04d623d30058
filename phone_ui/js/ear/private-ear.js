/** What a phone tells its owner about their hand. With `parts/hand-row.js`, the only gate from a hand to words. */

import { questionText } from "../controls/question.js";
import { pileText } from "../parts/pile.js";
import { settings } from "../settings.js";
import { inGame } from "../view.js";
import { t } from "../words.js";

/** @import { Hand } from "../hand.js" */
/** @import { Link } from "../link.js" */
/** @import { View } from "../view.js" */
/** @import { Announcer } from "./announcer.js" */

const confirmed = () => settings.get("ear") !== "off";

/** @param {number[]} cards */
export const handText = (cards) =>
  cards.length ? t("hand.all", { count: cards.length, cards: cards.join(", ") }) : t("hand.empty");

export class PrivateEar {
  #link;
  #hand;
  #announcer;
  /** What the player was last told, or has done themselves. */
  #known = { round: -1, level: 0, cards: "" };

  /** @param {Link} link @param {Hand} hand @param {Announcer} announcer */
  constructor(link, hand, announcer) {
    this.#link = link;
    this.#hand = hand;
    this.#announcer = announcer;
    hand.on("change", () => link.view && this.#follow(link.view));
    link.on("online", () => (this.#known = { ...this.#known, round: -1, cards: "" }));
    settings.on("change", (name) => name === "ear" && confirmed() && this.repeatHand());
    // After a reload a browser stays silent until the first tap, so the hand was never heard.
    if (settings.get("ear") === "voice") {
      const firstTap = new AbortController();
      const retell = () => {
        firstTap.abort();
        this.repeatHand();
      };
      for (const event of ["click", "keydown"]) {
        addEventListener(event, retell, { capture: true, signal: firstTap.signal });
      }
    }
  }

  repeatHand() {
    const { view } = this.#link;
    if (!confirmed()) this.#announcer.say(t("hand.secret"));
    else this.#announcer.say(view?.you && inGame(view) ? handText(this.#hand.cards) : t("ear.confirmed"));
  }

  repeatTable() {
    const { view } = this.#link;
    if (!view?.level) return void this.#link.send({ type: "status" });
    const facts = {
      pile: pileText(view),
      left: t("pile.left", { count: view.cards_left }),
      lives: t("team.lives", { count: view.lives }),
      shurikens: t("team.shurikens", { count: view.shurikens }),
      track: t("team.track", { level: view.level, levels: view.levels }),
    };
    this.#announcer.say(t("ear.table", facts));
  }

  /** @param {View} view */
  #follow(view) {
    const { cards } = this.#hand;
    const known = this.#known;
    const level = view.you && inGame(view) ? view.level : 0;
    this.#known = { round: view.round, level, cards: cards.join() };
    const newRound = view.round !== known.round;
    const newCards = this.#known.cards !== known.cards;
    if (!level || !(newRound || newCards)) return;
    if (!confirmed()) {
      if (!known.level) this.#announcer.add(t("hand.secret"));
    } else if (view.phase === "playing") this.#announcer.say(String(cards[0] ?? t("hand.empty")));
    else if (view.phase === "asking") this.#announcer.say(questionText(view));
    else if (level !== known.level) this.#announcer.say(t("hand.dealt", { level, hand: handText(cards) }));
    else this.#announcer.say(handText(cards));
  }
}
