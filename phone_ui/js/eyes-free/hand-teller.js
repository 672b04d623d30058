/** What a phone tells its owner about their hand. With `parts/hand-row.js`, the only code that turns a hand into words. */

import { pileText } from "../parts/pile.js";
import { settings } from "../settings.js";
import { hasHand } from "../view.js";
import { t } from "../words.js";

/** @import { Hand } from "../hand.js" */
/** @import { Link } from "../link.js" */
/** @import { Announcer } from "./announcer.js" */
/** @import { Guide } from "./guide.js" */

const confirmed = () => settings.get("spoken_by") !== "off";

/** @param {number[]} cards */
export const handText = (cards) =>
  cards.length ? t("hand.all", { count: cards.length, cards: cards.join(", ") }) : t("hand.empty");

export class HandTeller {
  #link;
  #hand;
  #announcer;
  #guide;
  /** What the player was last told, or has done themselves. */
  #known = { round: -1, level: 0, cards: "" };

  /** @param {Link} link @param {Hand} hand @param {Announcer} announcer @param {Guide} guide */
  constructor(link, hand, announcer, guide) {
    this.#link = link;
    this.#hand = hand;
    this.#announcer = announcer;
    this.#guide = guide;
    link.on("online", (online) => online && this.#forget());
  }

  /** Tells what is new, in the order that it is needed. In a focus, Ready counts only once the hand has been said. */
  follow() {
    const steps = [() => this.#tellHand(), () => this.#guide.prompt()];
    this.#guide.tellNews();
    for (const step of this.#link.view?.phase === "playing" ? steps.reverse() : steps) step();
  }

  /** Tells everything again, to someone who cannot have heard it. */
  retell() {
    this.#forget();
    this.#guide.tellNews(true);
    this.follow();
  }

  repeatHand() {
    const { view } = this.#link;
    if (!confirmed()) this.#announcer.say(t("hand.secret"));
    else if (view && hasHand(view)) this.#sayHand(handText(this.#hand.cards));
    else this.#announcer.say(t("eyes_free.confirmed"));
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
    this.#announcer.say(t("eyes_free.table", facts));
  }

  #forget() {
    this.#known = { ...this.#known, round: -1, cards: "" };
    this.#guide.forget();
  }

  #tellHand() {
    const { view } = this.#link;
    if (!view || view.reveal) return;
    const { cards } = this.#hand;
    const known = this.#known;
    const level = hasHand(view) ? view.level : 0;
    this.#known = { round: view.round, level, cards: cards.join() };
    if (!level || (view.round === known.round && this.#known.cards === known.cards)) return;
    if (!confirmed()) {
      if (!known.level) this.#announcer.add(t("hand.secret"));
    } else if (view.phase === "playing") this.#sayHand(String(cards[0] ?? t("hand.empty")));
    else if (level !== known.level) this.#sayHand(t("hand.dealt", { level, hand: handText(cards) }));
    else if (view.phase !== "asking") this.#sayHand(handText(cards));
  }

  /** @param {string} text */
  #sayHand(text) {
    this.#announcer.say(text, { topic: "hand", cards: this.#hand.cards.length > 0 });
  }
}
