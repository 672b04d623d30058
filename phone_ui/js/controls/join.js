/** Sitting down: by name, or in a seat that its phone has left. */

import { button, form, h, redraw, setText } from "../dom.js";
import { cover } from "../parts/cover.js";
import { wasLeftOut } from "../seat.js";
import { ownVoice } from "../settings.js";
import { device } from "../stored.js";
import { absent, deserted, hasHand, inGame, me } from "../view.js";
import { listing, t } from "../words.js";
import { group } from "./menu.js";

/** @import { Link } from "../link.js" */
/** @import { Seat } from "../seat.js" */
/** @import { Player, View } from "../view.js" */

/** @param {Link} link @param {Seat} seat */
export function joinForm(link, seat) {
  const input = h("input", { id: "name", autocomplete: "given-name", value: device.get("name") ?? "" });
  const problem = h("p", { class: "problem" });
  const company = h("p", { class: "hint" });
  const submit = () => {
    problem.textContent = "";
    // Typing is hard with no screen and no screen reader.
    seat.join(ownVoice() && !input.value.trim() ? t("join.guest") : input.value);
  };
  link.on("notice", (text) => (problem.textContent = text));
  link.on("view", (view) => {
    const names = listing(view.players.map((player) => player.name));
    const late = deserted(view) ? t("join.abandoned") : t("join.late");
    setText(company, inGame(view) ? late : names && t("join.seated", { names }));
    if (view.you !== null) problem.textContent = "";
  });
  const entry = form(
    { class: "entry" },
    submit,
    h("label", { for: "name" }, t("join.name")),
    input,
    h("button", { class: "primary" }, t("join.submit")),
    problem,
    company,
    awaySeats(link, (player) => seat.join(player.name)),
  );
  return {
    input,
    element: h("div", { class: "door" }, cover(), entry, h("p", { class: "hint hold" }, t("touch.hint"))),
  };
}

/** A latecomer's place, and the way out of a seat that a second tab was given. @param {Link} link @param {Seat} seat */
export function seatNotes(link, seat) {
  const claims = awaySeats(link, (player) => link.send({ type: "claim", seat: player.id }));
  const prospect = h("p");
  const bench = h("div", { class: "note" }, prospect, claims);
  const greeting = h("p");
  const another = button({}, () => seat.startAfresh(), t("join.another"));
  const resumed = h("div", { class: "note" }, greeting, another);
  link.on("view", (view) => {
    bench.hidden = !view.benched || view.question === "claim";
    setText(prospect, prospects(view));
    resumed.hidden = !seat.inherited || view.you === null || view.phase !== "lobby";
    setText(greeting, t("join.resumed", { name: me(view)?.name ?? "" }));
  });
  return [bench, resumed];
}

/** Frees this tab for someone else. In a game that leaves a hand with no phone, so it asks first. @param {Link} link @param {Seat} seat */
export function anotherPlayer(link, seat) {
  const [atOnce, confirm] = ["another", "another_confirm"].map((key) =>
    button({}, () => seat.startAfresh(), t(`join.${key}`)),
  );
  const asking = group(t("join.another"), h("p", { class: "hint" }, t("join.another_warning")), confirm);
  link.on("view", (view) => {
    asking.hidden = !hasHand(view);
    asking.open &&= hasHand(view);
    atOnce.hidden = hasHand(view) || (view.you === null && !view.benched);
  });
  return [atOnce, asking];
}

/** What someone on the bench can expect. @param {View} view */
export function prospects(view) {
  if (deserted(view)) return t("join.players_gone");
  if (!view.crowded_out.includes(view.name ?? "")) return t(wasLeftOut() ? "join.left_out" : "join.benched");
  const mayGrow = view.can_say.includes("house_rule") && !view.house_rules.includes("big_table");
  return mayGrow ? `${t("join.crowded_out")} ${t("join.big_table")}` : t("join.crowded_out");
}

/** Mends a name, and keeps the seat. @param {Link} link */
export function renameForm(link) {
  const input = h("input", { id: "new-name", autocomplete: "given-name" });
  /** @type {string | null} */
  let name = null;
  link.on("view", (view) => {
    if (view.name !== name) input.value = (name = view.name) ?? "";
  });
  const submit = () => {
    if (link.send({ type: "rename", name: input.value, round: null })) device.set("name", input.value);
    input.closest("dialog")?.close();
  };
  const label = h("label", { for: input.id }, t("menu.new_name"));
  return form({ class: "entry" }, submit, label, input, h("button", {}, t("menu.rename_confirm")));
}

/** @param {Link} link @param {(player: Player) => void} claim */
function awaySeats(link, claim) {
  const element = h("div", { class: "offers" });
  link.on("view", (view) => {
    const away = view.question ? [] : absent(view);
    redraw(element, away, () =>
      away.map((player) => button({}, () => claim(player), t("join.claim", { name: player.name }))),
    );
  });
  return element;
}
