import { button, h } from "../dom.js";
import { icon } from "../parts/icons.js";
import { t } from "../words.js";

/** @import { Child } from "../dom.js" */
/** @import { Link } from "../link.js" */

/**
 * A dialog, and the button that opens it: a round one with the `sign`, or else one with the title.
 * Any button inside closes it, and so does anything at the table that needs the player: a dialog
 * hides the page from screen readers as well as from eyes.
 * @param {Link} link @param {string} title @param {string} sign @param {Child[]} content
 */
export function sheet(link, title, sign, ...content) {
  const close = button({ class: "round", "aria-label": t("close") }, () => dialog.close(), icon("cross"));
  const head = h("div", { class: "head" }, h("h2", {}, title), close);
  const dialog = h("dialog", { "aria-label": title }, h("div", {}, head, ...content));
  /** @param {Event} event */
  const closeFirst = ({ target }) => {
    if (target === dialog || /** @type {Element} */ (target).closest("button")) dialog.close();
  };
  dialog.addEventListener("click", closeFirst, { capture: true });
  let round = -1;
  link.on("view", (view) => {
    if (view.round !== round && ["playing", "asking"].includes(view.phase)) dialog.close();
    round = view.round;
  });
  link.on("notice", () => dialog.close());
  const looks = sign ? { class: `round opens-${sign}`, "aria-label": title, title } : null;
  const opener = button({ ...looks, "aria-haspopup": "dialog" }, () => dialog.showModal(), sign ? icon(sign) : title);
  return { dialog, opener };
}
