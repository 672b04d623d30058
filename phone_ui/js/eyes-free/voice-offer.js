/**
 * Someone with no screen reader cannot find "Hear my cards". So holding a finger on the page asks for the phone's
 * voice, and holding it again confirms that headphones are on.
 */

import { chooseSpokenBy, hadOwnVoice, isFramed, settings } from "../settings.js";
import { t } from "../words.js";
import { swallow } from "./touch.js";

/** @import { Link } from "../link.js" */
/** @import { Voice } from "./voice.js" */

const HOLD_MS = 1000;
const OFFER_MS = 30_000;

/** @param {Link} link @param {Voice} voice */
export function offerVoiceOnHold(link, voice) {
  let since = Infinity;
  let offeredAt = -Infinity;

  /**
   * Whoever can see may be slow on a button, or rest a thumb on the page in a game. So a hold on a button or from a
   * seat counts only on a phone that last played by its own voice.
   * @param {Element} target
   */
  function asks(target) {
    if (settings.get("spoken_by") !== "off" || target.closest("input, dialog")) return false;
    if (hadOwnVoice()) return link.view?.phase !== "playing";
    return !link.view?.you && (isFramed() || !target.closest("button, summary"));
  }

  addEventListener("pointerdown", ({ target, timeStamp }) => {
    since = asks(/** @type {Element} */ (target)) ? timeStamp : Infinity;
  });
  addEventListener("pointerup", ({ timeStamp }) => {
    if (timeStamp - since < HOLD_MS) return;
    const accepts = performance.now() - offeredAt < OFFER_MS;
    offeredAt = -Infinity;
    if (accepts) return chooseSpokenBy("voice");
    link.emit("notice", t("touch.offer"));
    voice.say(t("touch.offer"), { said: () => (offeredAt = performance.now()) });
  });
  // The lift that ends a hold must not press what is under it.
  addEventListener("click", (event) => event.detail && event.timeStamp - since >= HOLD_MS && swallow(event), true);
}
