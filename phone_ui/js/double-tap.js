/**
 * A double tap is one tap, on every control. Its second half would throw a second shuriken, undo a tick, or press
 * whatever the first half has just brought under the finger. Play judges its own, since 37 may follow 36.
 */

import { h, isEnabled } from "./dom.js";
import { DOUBLE_TAP_MS } from "./guard.js";
import { moment } from "./meaning.js";

export function mergeDoubleTaps() {
  /** @type {{control: Element, at: number} | null} */
  let last = null;

  /** @param {MouseEvent} event */
  function onClick(event) {
    const target = /** @type {Element} */ (event.target);
    const control = target.matches("dialog") ? target : target.closest("button, summary, [type=checkbox], .shield");
    if (!control || !isEnabled(control) || control.matches('[data-due="play"]')) return;
    if (control === last?.control && moment(event) - last.at < DOUBLE_TAP_MS && !control.matches(".big")) {
      event.preventDefault();
      event.stopPropagation();
    }
    if (!control.matches(".shield")) last = { control, at: moment(event) };
    if (event.detail) shield(event);
  }

  document.addEventListener("click", onClick, { capture: true });
  // Whoever types has gone on to the next thing.
  document.addEventListener("input", (event) => event instanceof InputEvent && (last = null));
}

/** Covers the spot for a moment. A dialog lies over all else, so each needs a cover of its own. @param {MouseEvent} tap */
function shield({ clientX, clientY }) {
  for (const home of [document.body, ...document.querySelectorAll("dialog")]) {
    const cover = h("div", { class: "shield", "--x": `${clientX}px`, "--y": `${clientY}px` });
    cover.addEventListener("mousedown", (event) => event.preventDefault()); // The focus stays where it is.
    home.append(cover);
    setTimeout(() => cover.remove(), DOUBLE_TAP_MS);
  }
}
