/**
 * A finger that rests on Ready is a hand laid on the table. It counts as it comes down, and lifting it after a second
 * takes it away again. A shorter touch leaves the seat ready, as any tap does.
 */

import { signal } from "../eyes-free/signals.js";
import { due, moment } from "../meaning.js";
import { isFramed, settings } from "../settings.js";
import { me } from "../view.js";

/** @import { Link } from "../link.js" */
/** @import { Meaning } from "../meaning.js" */
/** @import { View } from "../view.js" */

const TAP_MS = 1000;

/** Eyes-free, a resting finger only explores, and with real cards there is a real table. @param {View} view */
export const takesHand = (view) =>
  due(view) === "ready" && view.deck === null && !isFramed() && settings.get("spoken_by") === "off";

/**
 * @param {HTMLElement} control @param {Link} link @param {Meaning} meaning
 * @returns {(click: MouseEvent) => boolean} Whether a click is only such a finger lifting, and so must do nothing.
 */
export function restingHand(control, link, meaning) {
  /** @type {{fingers: Set<number>, since: number, round: number, laid: boolean} | null} */
  let hand = null;
  /** @type {PointerEvent | null} A finger that has come down on something else while the hand rests. */
  let other = null;
  let onlyLifted = false;

  const inItsFocus = () => link.view?.round === hand?.round && link.can("ready");
  function lay() {
    if (!hand || hand.laid || !inItsFocus() || !meaning.settled) return;
    hand.laid = true;
    link.skipReveal();
    if (link.can("ready") && link.send({ type: "ready", on: true })) signal("ready");
  }

  /** @param {PointerEvent} event */
  function down(event) {
    const { view } = link;
    if (event.isPrimary) hand = null;
    onlyLifted = false;
    const onReady = view && takesHand(view) && control.contains(/** @type {Node} */ (event.target)) && !event.button;
    other = hand && !onReady ? event : null;
    if (!onReady || !meaning.guard.isFresh(moment(event))) return;
    if (hand?.round !== view.round) hand = { fingers: new Set(), since: moment(event), round: view.round, laid: false };
    hand.fingers.add(event.pointerId);
    hand.laid &&= Boolean(me(view)?.ready);
    lay();
  }

  /** @param {PointerEvent} event */
  function up(event) {
    const { pointerId, clientX, clientY, target, type } = event;
    if (pointerId === other?.pointerId && type === "pointerup" && moment(event) - other.timeStamp < TAP_MS) {
      // Browsers make no click of a second finger, and Play must work with the first still down.
      onlyLifted = false;
      target?.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1, clientX, clientY }));
    }
    if (!hand?.fingers.delete(pointerId)) return;
    onlyLifted = hand.laid || !inItsFocus();
    if (hand.fingers.size) return;
    if (hand.laid && inItsFocus() && moment(event) - hand.since > TAP_MS) link.send({ type: "ready", on: false });
    hand = null;
  }

  addEventListener("pointerdown", down, { capture: true });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
    addEventListener(type, up, { capture: true });
  meaning.on("counts", lay); // The finger came down before a press could count, and has stayed.
  return (click) => onlyLifted && click.detail > 0;
}
