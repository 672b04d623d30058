/** The field for cards, and the buttons that take back or correct what was reported. */

import { keptButton } from "../controls/commands.js";
import { button, enable, h, setText } from "../dom.js";
import { choreText } from "../meaning.js";
import { inGame } from "../view.js";
import { t } from "../words.js";
import { corrections } from "./corrections.js";
import { numberForm } from "./number-form.js";

/** @import { Link } from "../link.js" */

/** In a game no button here comes or goes: one that would do nothing is greyed out. @param {Link} link @param {HTMLElement} panel */
export function fillPanel(link, panel) {
  const call = numberForm(link, t("referee.card"), t("referee.lay"), { type: "play" }, "card");
  const correct = button({}, () => call.send({ type: "correct" }), t("referee.correct"));
  const [turnOver, undo] = ["turn_over", "undo"].map((type) => keptButton(link, { type }, t(`command.${type}`)));
  const { dialog, opener } = corrections(link);
  const chore = h("p", { class: "chore" });
  const row = h("div", { class: "offers" }, correct, undo, opener, turnOver);
  panel.append(h("h2", { class: "unseen" }, t("referee.heading")), chore, call.element, row);
  document.body.append(dialog);
  link.watch((view) => {
    // The row stays after the game, which a wrong count may have ended.
    call.element.hidden = !inGame(view);
    turnOver.hidden = !view.face_down;
    setText(chore, choreText(view));
    call.refresh();
    enable(correct, link.can("correct") && inGame(view));
  });
}
