/** Buttons that each send one command. The hub says in every view which of them make sense. */

import { button, enable, h, redraw } from "../dom.js";
import { DOUBLE_TAP_MS } from "../guard.js";
import { icon } from "../parts/icons.js";
import { absent, inGame, isAlone, stalled } from "../view.js";
import { t } from "../words.js";

/** @import { Child } from "../dom.js" */
/** @import { Command, Link } from "../link.js" */
/** @import { View } from "../view.js" */

/**
 * A button that is there only while its command can be sent.
 * @param {Link} link @param {Command} command @param {string} label @param {(view: View) => boolean} wanted
 */
export function commandButton(link, command, label = t(`command.${command.type}`), wanted = () => true) {
  const element = button({ hidden: true }, () => link.send(command), label);
  let arriving = 0; // A button that has only just come may be under a finger that was meant for another.
  const refresh = () => enable(element, link.online && !arriving);
  const arrive = () => {
    arriving = 0;
    refresh();
  };
  link.watch((view) => {
    const hidden = !view.can.includes(command.type) || !wanted(view);
    if (element.hidden && !hidden && inGame(view)) arriving ||= setTimeout(arrive, DOUBLE_TAP_MS);
    element.hidden = hidden;
    refresh();
  });
  return element;
}

/** One that keeps its place, and is greyed out meanwhile. @param {Link} link @param {Command} command @param {Child[]} label */
export function keptButton(link, command, ...label) {
  const element = button({}, () => link.send(command), ...label);
  link.watch(() => enable(element, link.can(command.type)));
  return element;
}

/** Refocus and Shuriken keep their places all game, so that a thumb can learn them. @param {Link} link */
export function tools(link) {
  const buttons = Object.entries({ refocus: "pause", shuriken: "shuriken" }).map(([type, sign]) => {
    const control = keptButton(link, { type }, icon(sign), t(`command.${type}`));
    control.className = type;
    return control;
  });
  return h("div", { class: "tools" }, ...buttons);
}

/** With several phones away, a button for each, since one of them may be back in a moment. @param {Link} link */
export function goOnWithout(link) {
  const element = h("div", { class: "offers" });
  link.watch((view) => {
    const away = link.can("go_on") && stalled(view) && absent(view).length > 1 ? absent(view) : [];
    element.hidden = !away.length;
    redraw(element, away, () =>
      away.map(({ id, name }) => button({}, () => link.send({ type: "go_on", seat: id }), t("seats.go_on", { name }))),
    );
  });
  return element;
}

/** The few commands worth a place outside the menu just now. None comes or goes during play. @param {Link} link */
export function offers(link) {
  /** @param {View} view */
  const inLobby = (view) => view.phase === "lobby";
  /** @param {View} view */
  const awaitsOne = (view) => stalled(view) && absent(view).length === 1;
  /** Their game is on the shelf, and they have not begun to play another. @param {View} view */
  const missesGame = (view) =>
    view.shelf.some(({ players }) => (players.length ? players.includes(view.name ?? "") : inLobby(view))) &&
    (inLobby(view) || view.benched || (view.phase === "focus" && view.level === view.first_level && !view.pile_size));
  /** @type {Record<string, (view: View) => boolean>} */
  const wanted = {
    wake: (view) => view.asleep,
    bring_back: missesGame,
    fresh_table: () => true,
    deal_in: () => true,
    teach: inLobby,
    add_bot: (view) => inLobby(view) || awaitsOne(view) || isAlone(view),
    remove_bot: inLobby,
    go_on: awaitsOne,
    try_again: (view) => view.lesson !== null,
    skip: () => true,
    undo: (view) => view.phase !== "playing" && view.deck === null,
    blind: (view) => view.phase === "won",
    review: (view) => view.replay.length > 0,
  };
  const buttons = Object.entries(wanted).map(([type, when]) => commandButton(link, { type }, undefined, when));
  const bigTable = commandButton(
    link,
    { type: "house_rule", topic: "big_table" },
    t("house_rule.big_table"),
    (view) => view.crowded_out.length > 0 && view.phase !== "playing" && !view.house_rules.includes("big_table"),
  );
  return h("div", { class: "offers" }, bigTable, ...buttons, goOnWithout(link));
}
