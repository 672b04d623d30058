/** Space is the big button, and single keys do the rest. */

import { h } from "./dom.js";
import { DOUBLE_TAP_MS } from "./guard.js";
import { moment } from "./meaning.js";
import { settings } from "./settings.js";
import { t } from "./words.js";

/** @typedef {Record<string, {label: string, act: () => void}>} Shortcuts By lower-case letter. */

/** @param {HTMLElement} bigButton @param {Shortcuts} shortcuts */
export function listenForKeys(bigButton, shortcuts) {
  const press = () => bigButton.click();
  let last = { act: press, at: 0 };

  /** @param {KeyboardEvent} event @param {Element} target */
  function actionOf({ key, code }, target) {
    if (key === " ") return target === bigButton || !target.closest("button, summary") ? press : undefined;
    if (key === "Enter") return target === bigButton ? press : undefined;
    // Keyboards for other scripts give other letters for the same keys.
    const letter = /^[a-z]$/i.test(key) ? key : code.replace("Key", "");
    return settings.get("keys") ? shortcuts[letter.toLowerCase()]?.act : undefined;
  }

  addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.key === "Tab" || !target.closest("input")) document.body.classList.add("keyboard");
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, dialog[open]")) return;
    const act = actionOf(event, target);
    if (!act) return;
    // Acting as the key goes down is quicker than a button's own way, and a key that is held acts once.
    event.preventDefault();
    const doubled = act !== press && act === last.act && moment(event) - last.at < DOUBLE_TAP_MS;
    last = { act: /** @type {typeof press} */ (act), at: moment(event) };
    if (!event.repeat && !doubled) act();
  });
  bigButton.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
}

/** @param {Shortcuts} shortcuts */
export function keyList(shortcuts) {
  const rows = Object.entries(shortcuts).map(([key, { label }]) => [key.toUpperCase(), label]);
  const pairs = [[t("keys.space"), t("keys.due")], ...rows];
  return h("dl", { class: "keys" }, ...pairs.flatMap(([key, label]) => [h("dt", {}, key), h("dd", {}, label)]));
}
