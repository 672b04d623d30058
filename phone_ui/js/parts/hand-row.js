/** The rest of the hand, and the flight of a tapped card to the pile. */

import { drawing, h, redraw, setText, unseen } from "../dom.js";
import { handText } from "../eyes-free/hand-teller.js";
import { settings } from "../settings.js";
import { hasHand } from "../view.js";
import { t } from "../words.js";
import { card } from "./card.js";

/** @import { Hand } from "../hand.js" */
/** @import { Link } from "../link.js" */

/**
 * Eyes see the cards at once. They are drawings, hidden from screen readers, which get the hand as text only once the
 * player has said that nobody else can hear.
 * @param {Link} link @param {Hand} hand
 */
export function handRow(link, hand) {
  const rest = drawing("rest");
  const text = unseen("");
  const element = h("section", { class: "hand" }, h("h2", { class: "unseen" }, t("hand.heading")), text, rest);
  const show = () => {
    const { view } = link;
    element.hidden = !view || !hasHand(view);
    const way = settings.get("spoken_by");
    setText(text, way === "reader" ? handText(hand.cards) : way === "off" ? t("hand.secret") : "");
    rest.style.setProperty("--count", String(Math.max(1, hand.cards.length - 1)));
    redraw(rest, hand.cards, () => hand.cards.slice(1).map((number) => card(number)));
  };
  hand.on("change", show);
  settings.on("change", show);
  return element;
}

/**
 * A tapped card flies at once, and hovers over the pile until the hub has laid it or sent it back.
 * @param {Link} link @param {Hand} hand @param {HTMLElement} from @param {HTMLElement} stack
 */
export function flights(link, hand, from, stack) {
  const perch = drawing("flights");
  stack.after(perch);
  /** @type {Map<number, Promise<HTMLElement>>} */
  const flying = new Map();
  hand.on("played", (number) => {
    const flier = card(link.view?.face_down ? null : number);
    perch.append(flier);
    stack.classList.add("covered");
    const landed = fly(flier, from).finished.catch(() => "Cancelled: it has landed all the same.");
    flying.set(
      number,
      landed.then(() => flier),
    );
  });
  hand.on("change", () => {
    for (const [number, flight] of flying) {
      if (hand.inFlight.includes(number)) continue;
      flying.delete(number);
      flight.then((flier) => {
        flier.remove();
        stack.classList.toggle("covered", perch.children.length > 0);
      });
    }
  });
}

/** @param {HTMLElement} flier @param {HTMLElement} from */
function fly(flier, from) {
  const [start, end] = [from.getBoundingClientRect(), flier.getBoundingClientRect()];
  const still = !end.height || matchMedia("(prefers-reduced-motion: reduce)").matches;
  const x = start.x + start.width / 2 - end.x - end.width / 2;
  const y = start.y + start.height / 2 - end.y - end.height / 2;
  const transform = [`translate(${x}px, ${y}px) scale(${start.height / (end.height || 1)})`, "none"];
  return flier.animate({ transform }, { duration: still ? 0 : 260, easing: "cubic-bezier(.2, .8, .3, 1)" });
}
