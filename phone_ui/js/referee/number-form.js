/** A field for one number, and the button that sends it. */

import { enable, form, h } from "../dom.js";
import { t } from "../words.js";

/** @import { Command, Link } from "../link.js" */

const HIGHEST_CARD = 100;

let fields = 0;

/**
 * The field empties once its number has been sent. The page shows any refusal.
 * @param {Link} link @param {string} title @param {string} action The button's words.
 * @param {Command} command @param {string} field The command's name for the number.
 */
export function numberForm(link, title, action, command, field) {
  const input = h("input", { id: `number-${fields++}`, inputmode: "numeric", maxlength: 3, autocomplete: "off" });
  const label = h("label", { for: input.id }, title);
  const submit = h("button", {}, action);
  /** @param {Command} sent */
  function send(sent) {
    const number = /^\d+$/.test(input.value.trim()) ? Number(input.value) : NaN;
    if (field === "card" && !(number >= 1 && number <= HIGHEST_CARD)) link.emit("notice", t("referee.bad_card"));
    else if (Number.isNaN(number)) link.emit("notice", t("referee.bad_number"));
    else if (link.send({ ...sent, [field]: number })) input.value = "";
  }
  const element = form({ class: "call" }, () => send(command), label, input, submit);
  /** Greys out the button while its command cannot be sent. */
  const refresh = () => enable(submit, link.can(command.type));
  return { element, label, send, refresh };
}
