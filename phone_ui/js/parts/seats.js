/** Who is at the table, how many cards each holds, whose hand is on the table, and who is away. */

import { drawing, h, redraw, unseen } from "../dom.js";
import { inGame } from "../view.js";
import { listing, t } from "../words.js";
import { icon, seatMark } from "./icons.js";

/** @import { Link } from "../link.js" */
/** @import { Player, View } from "../view.js" */

const FEWEST_PLAYERS = 2;

/** @param {Link} link */
export function seats(link) {
  const list = h("ul");
  const waiting = h("p", { class: "hint" });
  const element = h("section", { class: "seats" }, h("h2", { class: "unseen" }, t("seats.heading")), list, waiting);
  link.on("view", (view) => {
    element.hidden = view.deck !== null;
    redraw(waiting, view.waiting, () => [
      view.waiting.length > 0 && t("seats.waiting", { names: listing(view.waiting) }),
    ]);
    const count = Math.max(view.players.length, view.phase === "lobby" ? FEWEST_PLAYERS : 0);
    while (list.children.length > count) list.lastChild?.remove();
    while (list.children.length < count) list.append(h("li"));
    list.dataset.count = String(count);
    list.querySelectorAll("li").forEach((item, place) => show(item, view, place));
  });
  return element;
}

/** @param {HTMLElement} item @param {View} view @param {number} place */
function show(item, view, place) {
  /** @type {Player | undefined} */
  const player = view.players[place];
  if (!player) {
    item.className = "free";
    return redraw(item, null, () => [icon("plus"), h("bdi", {}, t("seats.free"))]);
  }
  const ready = view.phase === "focus" && player.ready;
  const is = {
    you: player.id === view.you,
    bot: player.bot,
    away: !player.connected,
    ready: ready && player.connected,
  };
  const states = Object.entries(is).flatMap(([state, holds]) => (holds ? state : []));
  const cards = inGame(view) ? player.cards : null;
  item.className = states.join(" ");
  redraw(item, [player.name, states, cards], () => {
    const facts = states.map((state) => t(`seats.${state}`));
    if (cards !== null) facts.push(t("seats.cards", { count: cards }));
    const badge = is.away ? "away" : is.ready ? "hand" : is.bot && "bot";
    return [
      seatMark(place),
      h("bdi", {}, player.name),
      facts.length > 0 && unseen(`: ${facts.join(", ")}`),
      cards !== null && drawing(cards ? "count" : "count none", String(cards)),
      badge && drawing("badge", icon(badge)),
    ];
  });
}
