/** The middle of the table: the pile, the discards beside it, and the ring that closes as each seat gets ready. */

import { drawing, h, redraw, setText, svg, unseen } from "../dom.js";
import { t } from "../words.js";
import { card } from "./card.js";
import { icon } from "./icons.js";

/** @import { Link } from "../link.js" */
/** @import { View } from "../view.js" */

const CARDS_DRAWN = 4;
const RING_GAP = 3; // In hundredths of the ring.

/** @param {View} view */
export function pileText(view) {
  if (!view.pile_size) return t("pile.empty");
  const top = view.pile.at(-1);
  return top ? t("pile.top", { card: top }) : t("pile.face_down", { count: view.pile_size });
}

/** @param {Link} link */
export function pile(link) {
  const stack = drawing("stack");
  stack.dataset.word = t("pile.focus");
  const trail = drawing("trail");
  const top = unseen("");
  const left = h("p", { class: "left" });
  const discards = h("div", { class: "discards" });
  const element = h(
    "section",
    { class: "pile" },
    h("h2", { class: "unseen" }, t("pile.heading")),
    top,
    h("div", {}, trail, left),
    h("div", { class: "spot" }, ring(link), stack),
    discards,
  );
  link.on("view", (view) => {
    setText(top, pileText(view));
    setText(left, t("pile.left", { count: view.cards_left }));
    lay(stack, view);
    redraw(trail, view.pile, () => view.pile.slice(-CARDS_DRAWN - 1, -1).map((number) => card(number)));
    redraw(discards, view.discards, () => (view.discards.length ? discarded(view.discards) : []));
  });
  return element;
}

/** In rising order: a phone has room for the highest only, and those are the ones that still matter. @param {number[]} cards */
function discarded(cards) {
  const items = [...cards].sort((a, b) => a - b).map((number) => h("li", {}, card(number)));
  return [h("h3", {}, t("pile.discards", { count: cards.length })), h("ul", {}, ...items)];
}

/** Cards that already lie there are left alone, so only a new one moves. @param {HTMLElement} stack @param {View} view */
function lay(stack, view) {
  const first = Math.max(0, view.pile_size - CARDS_DRAWN);
  const places = Array.from({ length: view.pile_size - first }, (_, index) => first + index);
  const wanted = new Map(places.map((place) => [`${place}:${view.pile[place] ?? ""}`, place]));
  for (const laid of [...stack.children]) if (!wanted.delete(laid.getAttribute("data-key") ?? "")) laid.remove();
  for (const [key, place] of wanted) {
    const tilt = ((place * 7) % 13) - 5;
    const attributes = { class: "laid", "data-key": key, "--tilt": `${tilt}deg`, "--place": place };
    stack.append(h("span", attributes, card(view.pile[place] ?? null)));
  }
}

/** Each seat has an arc of the ring, where its hand is laid. @param {Link} link */
function ring(link) {
  const arcs = svg("svg", { viewBox: "0 0 100 100" });
  link.on("view", ({ players, deck }) => {
    const ready = deck === null ? players.map((player) => player.ready && player.connected) : [false];
    if (arcs.children.length !== ready.length)
      arcs.replaceChildren(...ready.map((_, place) => arc(place, ready.length)));
    ready.forEach((lit, place) => arcs.children[place].classList.toggle("lit", lit));
    arcs.classList.toggle("closed", !ready.includes(false));
  });
  return drawing("ring", arcs);
}

/** @param {number} place @param {number} seats */
function arc(place, seats) {
  const length = 100 / seats - RING_GAP;
  const circle = { cx: 50, cy: 50, r: 48, pathLength: 100, "stroke-dasharray": `${length} 100` };
  const hand = icon("hand");
  for (const [name, value] of Object.entries({ x: 39, y: 80, width: 22, height: 22 }))
    hand.setAttribute(name, `${value}`);
  return svg(
    "g",
    { class: `seat-${place}`, transform: `rotate(${(360 * place) / seats} 50 50)` },
    svg("circle", { ...circle, transform: `rotate(${90 - length * 1.8} 50 50)` }),
    svg("g", {}, hand),
  );
}
