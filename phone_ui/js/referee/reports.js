/** Mistake and Level complete: the two buttons that a whole game can be refereed with, along the bottom edge. */

import { keptButton } from "../controls/commands.js";
import { signal } from "../eyes-free/signals.js";
import { icon } from "../parts/icons.js";
import { t } from "../words.js";

/** @param {import("../link.js").Link} link @param {import("../meaning.js").Meaning} meaning @param {HTMLElement} reports */
export function fillReports(link, meaning, reports) {
  const buttons = Object.entries({ mistake: "cross", level_complete: "tick" }).map(([type, sign]) => {
    const control = keptButton(link, { type }, icon(sign), t(`command.${type}`));
    control.className = type;
    return control;
  });
  reports.append(...buttons);
  // Eyes-free, Mistake and Level complete take the places of Yes and No, so the second half of a double tap could hit one.
  const guardReports = (/** @type {Event} */ event) => {
    if (!document.body.matches(".framed") || meaning.settled) return;
    event.stopPropagation();
    signal("ignored");
  };
  reports.addEventListener("click", guardReports, { capture: true });
}
