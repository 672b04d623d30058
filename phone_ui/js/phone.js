/** The phone: one seat's hand and controls. */

import { keepAwake } from "./awake.js";
import { BigButton } from "./controls/big-button.js";
import { commandButton, offers, tools } from "./controls/commands.js";
import { eyesFreeSheet } from "./controls/eyes-free-sheet.js";
import { anotherPlayer, joinForm, renameForm, seatNotes } from "./controls/join.js";
import { group, menu, settingBox } from "./controls/menu.js";
import { offerAnswers } from "./controls/offer.js";
import { question } from "./controls/question.js";
import { realCards } from "./controls/real-cards.js";
import { button, h, stowable } from "./dom.js";
import { enter } from "./door.js";
import { mergeDoubleTaps } from "./double-tap.js";
import { setUpEyesFree, sense } from "./eyes-free/setup.js";
import { Hand } from "./hand.js";
import { keyList, listenForKeys } from "./keys.js";
import { Link } from "./link.js";
import { Meaning } from "./meaning.js";
import { captions, offlineBanner } from "./parts/captions.js";
import { cues } from "./parts/cues.js";
import { flights, handRow } from "./parts/hand-row.js";
import { icon } from "./parts/icons.js";
import { invitation } from "./parts/invite.js";
import { seats } from "./parts/seats.js";
import { stage } from "./parts/stage.js";
import { heading, stock, track } from "./parts/team.js";
import { Seat } from "./seat.js";
import { isFramed, ownVoice, settings } from "./settings.js";
import { hasTools, me } from "./view.js";
import { loadWords, t } from "./words.js";

await loadWords();
mergeDoubleTaps();
const link = new Link();
const meaning = new Meaning(link, sense);
const seat = new Seat(link);
const hand = new Hand(link);
const { voice, announcer, guide, teller } = setUpEyesFree(link, hand, meaning);
const invite = await enter((complaint) => {
  if (complaint) link.emit("notice", complaint);
  teller.retell();
});

/** @param {string} type */
const sending = (type) => ({ label: t(`command.${type}`), act: () => void link.send({ type }) });
const shortcuts = {
  h: { label: t("eyes_free.repeat_hand"), act: () => teller.repeatHand() },
  t: { label: t("eyes_free.repeat_table"), act: () => teller.repeatTable() },
  w: { label: t("guide.where"), act: () => guide.explain() },
  r: sending("refocus"),
  s: sending("shuriken"),
  y: sending("yes"),
  n: sending("no"),
  u: sending("undo"),
  a: sending("repeat"),
  e: { label: t("eyes_free.heading"), act: () => hearing.dialog.showModal() },
  m: { label: t("menu.heading"), act: () => more.dialog.showModal() },
};

const hearing = eyesFreeSheet(link, voice);
const leaving = group(
  t("command.leave"),
  h("p", { class: "hint" }, t("menu.leave_warning")),
  commandButton(link, { type: "leave" }, t("menu.leave_confirm")),
);
const renaming = group(t("command.rename"), renameForm(link));
const more = menu(
  link,
  group(t("menu.invite"), invitation(invite)),
  renaming,
  group(
    t("menu.phone"),
    settingBox("eyes_free"),
    settingBox("sounds"),
    settingBox("vibration"),
    ...anotherPlayer(link, seat),
  ),
  group(t("menu.keys"), keyList(shortcuts), settingBox("keys")),
  leaving,
);

const door = joinForm(link, seat);
const big = new BigButton(link, hand, meaning);
const middle = stage(link);
const where = button({ class: "round where", "aria-label": shortcuts.w.label }, shortcuts.w.act, icon("ask"));
const dock = h(
  "div",
  { class: "dock" },
  button({ class: "my-hand" }, shortcuts.h.act, shortcuts.h.label),
  button({ class: "the-table" }, shortcuts.t.act, shortcuts.t.label),
  where,
);
const toolRow = tools(link);
const notes = seatNotes(link, seat);
const offer = offerAnswers(link);
const referee = realCards(link, meaning);
// Real cards need no seats, but friends may have come to play the next game on their phones.
let wantsSeat = false;
const askForSeat = () => {
  wantsSeat = true;
  arrange();
};
const sit = button({}, askForSeat, t("join.sit"));
const title = heading(link);
const board = h(
  "div",
  { class: "board" },
  h("div", { class: "shared" }, offer, track(link), seats(link), middle, captions(link)),
  h(
    "div",
    { class: "own" },
    ...notes,
    question(link, meaning),
    big.element,
    handRow(link, hand),
    referee.panel,
    referee.another,
    dock,
    toolRow,
    offers(link),
    sit,
  ),
);
const header = h("header", {}, title, stock(link), hearing.opener, more.opener, cues(link));
const main = h("main", {}, offlineBanner(link), door.element, board, announcer.element);
board.hidden = door.element.hidden = true;
document.body.append(header, h("div", { class: "page" }, main), referee.reports, hearing.dialog, more.dialog);
// Eyes-free, what comes and goes would move the fixed places, so it waits at the top of the menu.
const cupboard = h("div", { class: "cupboard" });
more.dialog.querySelector(".head")?.after(cupboard);
const stow = stowable(cupboard, offer, ...notes, sit, referee.another, referee.panel);

/** A control that has gone takes the focus with it, and a screen reader would start again from the top. */
function mendFocus() {
  const { activeElement } = document;
  if (activeElement !== document.body && activeElement?.getClientRects().length) return;
  const candidates = [door.input, big.element, ...board.querySelectorAll("input")];
  candidates.find((element) => element.getClientRects().length)?.focus({ preventScroll: true });
}

function arrange() {
  const { view } = link;
  if (!view) return;
  const placed = view.you !== null || view.benched;
  board.hidden = title.hidden = !placed && (view.deck === null || wantsSeat);
  sit.hidden = placed || view.phase === "playing";
  door.element.hidden = !board.hidden;
  leaving.hidden = renaming.hidden = !placed;
  // A referee who has a screen reader, or can see, needs the field for cards.
  const framed = isFramed() && !board.hidden && (view.deck === null || ownVoice());
  dock.hidden = !framed && (settings.get("spoken_by") === "off" || !view.level);
  where.hidden = !framed;
  toolRow.hidden = !framed && !hasTools(view);
  referee.reports.hidden = board.hidden || view.deck === null;
  stow(framed);
  document.body.dataset.phase = board.hidden ? "door" : view.phase;
  document.body.classList.toggle("framed", framed);
  document.body.classList.toggle("deck", !referee.reports.hidden);
  mendFocus();
  teller.follow();
}

/** The hub must know too: it gives such a seat more time, and lets no voice make it ready. */
function tellEyesFree() {
  const player = link.view && me(link.view);
  const on = settings.get("eyes_free");
  if (player && player.eyes_free !== on) link.socket.send({ type: "eyes_free", on });
}

let seated = false;
link.on("welcome", () => (seated = false));
link.on("view", (view) => {
  arrange();
  // Not at every view: two tabs of one seat that disagreed would never stop.
  if (!seated) tellEyesFree();
  seated = view.you !== null;
});
settings.on("change", (name) => {
  arrange();
  if (name === "eyes_free") tellEyesFree();
});
link.on("refused", ({ request, reason, text }) => {
  // A finger that left Ready just as play opened is not worth breaking the silence for.
  if (request === "ready" && link.view?.phase === "playing") return;
  // The hand, the voice and the seat tell of their own refusals.
  const isTold = (request === "play" && link.view?.deck === null) || request === "speak" || reason === "unknown_token";
  if (!isTold) link.emit("notice", text);
});
big.element.addEventListener("idle", () => guide.repeat());
meaning.on("change", () => queueMicrotask(focusDue));
function focusDue() {
  if (!document.activeElement?.closest("input, dialog")) big.element.focus({ preventScroll: true });
  // With large text the page scrolls.
  if (link.view?.phase === "playing") big.element.scrollIntoView({ block: "nearest" });
}
document.addEventListener("close", mendFocus, { capture: true });

flights(link, hand, big.face, /** @type {HTMLElement} */ (middle.querySelector(".stack")));
listenForKeys(big.element, shortcuts);
keepAwake();
link.connect(invite.code);
