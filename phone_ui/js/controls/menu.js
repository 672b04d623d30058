/** Every command that has no place on the main screen. */

import { checkbox, h } from "../dom.js";
import { transcript } from "../parts/captions.js";
import { settings } from "../settings.js";
import { commandRows, t } from "../words.js";
import { commandButton, goOnWithout } from "./commands.js";
import { sheet } from "./sheet.js";
import { shelf } from "./shelf.js";

/** @import { Child } from "../dom.js" */
/** @import { Link } from "../link.js" */

const TABLE_SIZES = [2, 3, 4];
const BIG_TABLE_SIZES = [5, 6];

/** @param {string} title @param {Child[]} content */
export const group = (title, ...content) => h("details", {}, h("summary", {}, title), h("div", {}, ...content));

/** @param {"eyes_free" | "sounds" | "vibration" | "keys" | "read_captions"} name */
export function settingBox(name) {
  const { input, row } = checkbox(t(`setting.${name}`), (on) => settings.set(name, on));
  const show = () => (input.checked = settings.get(name));
  settings.on("change", show);
  show();
  return row;
}

/** @param {Link} link @param {Child[]} more The groups that only this page has. */
export function menu(link, ...more) {
  const sizes = [...TABLE_SIZES, ...BIG_TABLE_SIZES].map((players) =>
    commandButton(
      link,
      { type: "deck", players },
      t("referee.players", { count: players }),
      (view) => TABLE_SIZES.includes(players) || view.house_rules.includes("big_table"),
    ),
  );
  const groups = {
    bring_back: group(t("shelf.heading"), ...shelf(link)),
    status: group(t("menu.ask"), ...controls(link, "ask")),
    house_rule: group(
      t("menu.house_rules"),
      h("p", { class: "hint" }, t("menu.unofficial")),
      ...controls(link, "rules"),
    ),
    deck: group(t("menu.deck"), ...sizes),
    voice: group(t("menu.voice"), ...controls(link, "voice")),
  };
  link.on("view", (view) => {
    for (const [type, element] of Object.entries(groups)) element.hidden = !view.can.includes(type);
  });
  const game = h("div", { class: "offers" }, ...controls(link, "game"), goOnWithout(link));
  const said = group(t("menu.captions"), transcript(link));
  return sheet(link, t("menu.heading"), "menu", game, ...Object.values(groups), said, ...more);
}

/** The controls of the commands whose rows name this place. @param {Link} link @param {string} place */
function controls(link, place) {
  const rows = commandRows().filter((row) => row.place === place);
  const plain = rows.filter((row) => !row.topics || row.optional);
  /** @param {boolean} optional */
  const byTopic = (optional) =>
    rows
      .filter((row) => Boolean(row.optional) === optional)
      .flatMap(({ type, topics = [], switch: isSwitch }) =>
        topics.map((topic) =>
          isSwitch ? switchBox(link, type, topic) : commandButton(link, { type, topic }, t(`${type}.${topic}`)),
        ),
      );
  // Topics that only narrow a command come after the plain buttons.
  return [...byTopic(false), ...plain.map(({ type }) => commandButton(link, { type })), ...byTopic(true)];
}

/** A house rule's checkbox. @param {Link} link @param {string} type @param {string} topic */
function switchBox(link, type, topic) {
  /** @param {boolean} on */
  const change = (on) => link.send({ type, topic, on });
  const { input, row } = checkbox(t(`${type}.${topic}`), change, t(`${type}_hint.${topic}`));
  const show = () => (input.checked = Boolean(link.view?.house_rules.includes(topic)));
  link.watch(show);
  link.on("refused", show);
  return row;
}
