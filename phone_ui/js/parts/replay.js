/** A level that is over, as a picture of the cards against time and as text. */

import { button, drawing, h, svg } from "../dom.js";
import { playerAt } from "../view.js";
import { t } from "../words.js";
import { icon, seatMark } from "./icons.js";

/** @import { Level, Shown, View } from "../view.js" */
/** @typedef {Shown & {x: number, y: number}} Point In hundredths of the picture, which can then take any shape. */

const LABEL = { width: 8, height: 13 };

/** @param {Shown} shown */
const kind = (shown) => (shown.near ? "near" : shown.how);

/** @param {View} view @param {Level[]} levels The last is shown first. */
export function replay(view, levels) {
  const body = h("div", { class: "body" });
  const picks = levels.map((level, index) =>
    button({ "aria-label": t("replay.level", { level: level.level }) }, () => show(index), String(level.level)),
  );
  /** @param {number} chosen */
  function show(chosen) {
    picks.forEach((pick, index) => pick.setAttribute("aria-pressed", String(index === chosen)));
    const level = levels[chosen];
    const { earned } = level;
    const reward = earned && h("span", { class: "reward" }, icon(earned), t(`replay.earned_${earned}`));
    const title = h("h2", {}, t("replay.heading", { level: level.level }), " ", reward);
    body.replaceChildren(title, picture(view, level), legend(view, level), text(view, level));
  }
  show(levels.length - 1);
  const picker = h("div", { class: "picks", role: "group", "aria-label": t("replay.levels") }, ...picks);
  return h("section", { class: "replay" }, body, levels.length > 1 && picker);
}

/** @param {View} view @param {Level} level */
function picture(view, level) {
  const seconds = Math.max(0.01, ...level.shown.map((shown) => shown.at));
  const points = level.shown.map((shown) => ({ ...shown, x: (shown.at / seconds) * 100, y: 100 - shown.card }));
  const laid = points.filter((point) => point.how === "laid" || point.how === "mistake");
  const lines = laid.map((to, index) => {
    const from = laid[index - 1] ?? { x: 0, y: 100 };
    return svg("line", { x1: `${from.x}%`, y1: `${from.y}%`, x2: `${to.x}%`, y2: `${to.y}%` });
  });
  const labelled = roomForLabels(points);
  const marks = points.map((point) =>
    h(
      "span",
      { class: `mark ${kind(point)}`, "--x": point.x, "--y": point.y },
      seatMark(view.players.findIndex((player) => player.id === point.seat)),
      point.how === "mistake" && icon("cross"),
      labelled.includes(point) && h("b", {}, String(point.card)),
    ),
  );
  return h(
    "div",
    { class: "chart", role: "img", "aria-label": t("replay.picture", { level: level.level }) },
    h("div", { class: "plot" }, svg("svg", {}, ...lines), ...marks),
    h("small", {}, t("replay.seconds", { seconds: Math.ceil(seconds) })),
  );
}

/** Numbers that would overlap are left to the text form. Mistakes and the last card keep theirs. @param {Point[]} points */
function roomForLabels(points) {
  /** @param {Point} point */
  const urgency = (point) => (point === points.at(-1) ? 2 : ["near", "skipped", "mistake"].indexOf(kind(point)));
  /** @type {Point[]} */
  const placed = [];
  for (const point of [...points].sort((a, b) => urgency(b) - urgency(a))) {
    const clear = placed.every(
      ({ x, y }) => Math.abs(x - point.x) > LABEL.width || Math.abs(y - point.y) > LABEL.height,
    );
    if (clear) placed.push(point);
  }
  return placed;
}

/** @param {View} view @param {Level} level */
function legend(view, level) {
  const players = view.players.map((player, place) =>
    level.shown.some((shown) => shown.seat === player.id)
      ? h("span", {}, seatMark(place), h("bdi", {}, player.name))
      : null,
  );
  const kinds = [...new Set(level.shown.map(kind))]
    .filter((name) => name !== "laid")
    .map((name) => {
      const mark = h("span", { class: `mark ${name}` }, seatMark(-1), name === "mistake" && icon("cross"));
      return h("span", {}, mark, t(`replay.${name}`));
    });
  return drawing("legend", ...players, ...kinds);
}

/** @param {View} view @param {Level} level */
function text(view, level) {
  const steps = level.shown.map((shown) => {
    const name = playerAt(view, shown.seat)?.name ?? "";
    const facts = { card: shown.card, name, seconds: shown.at.toFixed(1), how: t(`replay.${kind(shown)}`) };
    return h("li", {}, t(name ? "replay.step" : "replay.unnamed_step", facts));
  });
  return h("details", {}, h("summary", {}, t("replay.as_text")), h("ol", {}, ...steps));
}
