/** Every line of the hub as a caption, and every refusal as a notice. The announcer does any speaking. */

import { h, scroller, setText } from "../dom.js";
import { t } from "../words.js";

/** @import { Link } from "../link.js" */

const TOGETHER_MS = 1500; // Lines that come this close are spoken one after another, so they show together.
const LONG = 130; // Characters, past which the type is smaller.
const KEPT_LINES = 50;

/** @param {Link} link */
export function captions(link) {
  const lesson = h("p", { class: "lesson" });
  const lines = h("p");
  const notice = h("p", { class: "problem" });
  let last = { at: -Infinity, manner: "" };
  let round = -1;
  let turning = false;
  link.on("line", ({ text, manner }) => {
    if (manner === "number" && link.view?.offer === "set") return; // The question stays while it can be answered.
    const follows = performance.now() - last.at < TOGETHER_MS && manner !== "number" && last.manner !== "number";
    lines.textContent = follows ? `${lines.textContent} ${text}` : text;
    lines.classList.toggle("long", lines.textContent.length > LONG);
    notice.textContent = "";
    last = { at: performance.now(), manner };
  });
  link.on("notice", (text) => (notice.textContent = text));
  link.on("view", (view) => {
    setText(lesson, view.lesson ? t(`lesson.${view.lesson}`) : "");
    if (turning && !view.reveal) lines.textContent = "";
    turning = view.reveal !== null;
    if (view.round === round && view.phase !== "lobby") return;
    round = view.round;
    notice.textContent = "";
    last.at = -Infinity;
    if (view.phase === "playing") lines.textContent = lines.className = "";
  });
  const starting = h("p", { class: "hint" });
  const check = async () => {
    const health = await (await fetch("/health").catch(() => null))?.json();
    setText(starting, health?.starting ? t("starting") : "");
    if (health?.starting) setTimeout(check, 1000);
  };
  link.on("open", check);
  return scroller(h("div", { class: "captions" }, notice, starting, lines, lesson));
}

/** Newest first, for whoever looked away. @param {Link} link */
export function transcript(link) {
  const list = h("ul", { class: "transcript" });
  link.on("line", ({ text }) => {
    list.prepend(h("li", {}, text));
    if (list.children.length > KEPT_LINES) list.lastChild?.remove();
  });
  return list;
}

/** @param {Link} link */
export function offlineBanner(link) {
  const element = h("p", { class: "offline" });
  link.on("trouble", (trouble) => {
    setText(element, trouble && t(trouble));
    if (trouble) element.scrollIntoView({ block: "nearest" });
  });
  return element;
}
