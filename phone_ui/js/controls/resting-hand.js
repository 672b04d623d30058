/**
 * A finger that rests on Ready is a hand laid on the table. It counts as it comes down, and lifting it after a second
 * takes it away again. A shorter touch leaves the seat ready, as any tap does.
 */

import { signal } from "../ear/signals.js";
import { due, moment } from "../meaning.js";
import { isFramed, settings } from "../settings.js";

/** @import { Link } from "../link.js" */
/** @import { Meaning } from "../meaning.js" */
/** @import { View } from "../view.js" */

const TAP_MS = 1000;

/** By ear a resting finger only explores, and with real cards there is a real table. @param {View} view */
export const takesHand = (view) =>
  due(view) === "ready" && view.deck === null && !isFramed() && settings.get("ear") === "off";

/**
 * @param {HTMLElement} control @param {Link} link @param {Meaning} meaning
 * @returns {(click: MouseEvent) => boolean} Whether a click is only such a finger lifting, and so must do nothing.
 */
export function restingHand(control, link, meaning) {
  /** @type {{id: number, since: number, round: number} | null} */
  let finger = null;
  let laid = false;

  const inItsFocus = () => link.view?.round === finger?.round && link.can("ready");
  function lay() {
    if (laid || !inItsFocus() || !meaning.settled) return;
    laid = true;
    link.skipReveal();
    if (link.can("ready") && link.send({ type: "ready", on: true })) signal("ready");
  }
  /** @param {PointerEvent} event */
  function lift(event) {
    if (event.pointerId !== finger?.id) return;
    if (laid && inItsFocus() && moment(event) - finger.since > TAP_MS) link.send({ type: "ready", on: false });
    finger = null;
  }

  control.addEventListener("pointerdown", (event) => {
    const { view } = link;
    if (finger && !event.isPrimary) return;
    [finger, laid] = [null, false];
    if (event.button || !view || !takesHand(view) || !meaning.guard.isFresh(moment(event))) return;
    finger = { id: event.pointerId, since: moment(event), round: view.round };
    lay();
  });
  meaning.on("counts", lay); // The finger came down before a press could count, and has stayed.
  addEventListener("pointerup", lift);
  addEventListener("pointercancel", lift);
  return (click) => laid && click.detail > 0;
}
