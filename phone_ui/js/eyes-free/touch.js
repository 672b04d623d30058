/**
 * With the phone's own voice, a finger that rests on something hears its name, and may then slide on to others.
 * Lifting it does nothing: only a tap acts. Ready is the exception, as people lay a hand on it and take their time.
 */

import { isEnabled } from "../dom.js";
import { ownVoice } from "../settings.js";
import { t } from "../words.js";

/** @import { Voice } from "./voice.js" */

const REST_MS = 450;
const CONTROLS = "button, summary, label, input";
const NAMED = `${CONTROLS}, h1, h2, p, li, dt, dd`;

/** @param {Event} event */
export function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** What the eye would learn from it. @param {Element} element */
function nameOf(element) {
  const field = element instanceof HTMLLabelElement ? element.control : element;
  if (field instanceof HTMLInputElement) {
    const state = field.type === "checkbox" ? t(field.checked ? "touch.on" : "touch.off") : field.value;
    return [field.labels?.[0].innerText, state];
  }
  if (element.matches("summary"))
    return [element.textContent, t(element.closest("[open]:not(dialog)") ? "touch.open" : "touch.closed")];
  // Its face bears a card, and it is idle for a moment at each change.
  if (element.matches(".big")) return [...element.querySelectorAll(".label, .hint")].map((part) => part.textContent);
  const chosen = element.getAttribute("aria-pressed") === "true" && t("touch.chosen");
  const name = element.getAttribute("aria-label") ?? /** @type {HTMLElement} */ (element).innerText;
  return [name, chosen, !isEnabled(element) && !element.closest(".answers") && t("touch.unavailable")];
}

/** @param {Voice} voice */
export function speakOnTouch(voice) {
  /** @param {Element | null | undefined} element */
  const say = (element) => element && voice.say(nameOf(element).filter(Boolean).join(", ").replace(/\s+/g, " "));
  /** @type {{at: number, x: number, y: number, first: Element | null, named?: Element | null, slid?: boolean} | null} */
  let finger = null;
  let timer = 0;
  let onlyExplored = false;

  /** @param {number} x @param {number} y */
  const under = (x, y) => {
    const element = document.elementFromPoint(x, y);
    return element?.closest(CONTROLS) ?? element?.closest(NAMED) ?? null;
  };
  const explore = () => {
    if (!finger) return;
    const element = under(finger.x, finger.y);
    if (element !== finger.named) say(element);
    finger.named = element;
    finger.slid ||= element !== finger.first;
  };
  const exploring = () => finger?.named !== undefined;
  /** @type {<K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void) => void} */
  const on = (type, listener) => addEventListener(type, listener, { capture: true, passive: false });

  on("pointerdown", ({ isPrimary, timeStamp, clientX: x, clientY: y }) => {
    if (!isPrimary) return;
    clearTimeout(timer);
    onlyExplored = false;
    finger = ownVoice() ? { at: timeStamp, x, y, first: under(x, y) } : null;
    timer = setTimeout(explore, REST_MS);
  });
  on("pointermove", ({ isPrimary, clientX: x, clientY: y }) => {
    if (finger && isPrimary) Object.assign(finger, { x, y });
    if (exploring()) explore();
  });
  on("pointerup", ({ isPrimary, timeStamp }) => {
    if (!finger || !isPrimary) return;
    // By its stamps, since a busy phone may get to a quick tap late.
    onlyExplored = timeStamp - finger.at >= REST_MS;
    if (onlyExplored) explore();
    const ready = onlyExplored && !finger.slid && finger.first?.closest('.big[data-due="ready"]');
    finger = null;
    if (ready) ready.dispatchEvent(new MouseEvent("click", { detail: 1 })); // Android sends none after a long press.
  });
  on("pointercancel", () => (finger = null));
  on("touchmove", (event) => exploring() && event.cancelable && event.preventDefault()); // Or the menu would scroll.
  on("contextmenu", (event) => finger && event.preventDefault());
  on("keydown", () => (onlyExplored = false));
  on("keyup", ({ key }) => key === "Tab" && ownVoice() && say(document.activeElement?.closest(CONTROLS)));
  on("click", (event) => {
    if (!ownVoice() || !event.isTrusted) return;
    if (onlyExplored) return swallow(event);
    // Other controls answer for themselves, by what they bring about.
    const control = /** @type {Element} */ (event.target).closest("button, summary, input");
    if (control?.matches("summary, input")) setTimeout(() => say(control));
    else if (control?.matches('dialog *, [aria-haspopup], [aria-disabled="true"]:not(.big, .yes, .no)')) say(control);
  });
}
