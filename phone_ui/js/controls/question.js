/** The hub's question, with Yes and No. */

import { enable, h, keepingFocus, scroller, setText } from "../dom.js";
import { signal } from "../eyes-free/signals.js";
import { answerersText, questionText } from "../meaning.js";
import { icon } from "../parts/icons.js";
import { t } from "../words.js";

/** @import { Link } from "../link.js" */
/** @import { Meaning } from "../meaning.js" */

/** The buttons appear where a finger may already be on its way to Play. @param {Link} link @param {Meaning} meaning */
export function question(link, meaning) {
  const title = h("h2");
  const answerers = h("p", { class: "hint" });
  const answers = Object.entries({ yes: "tick", no: "cross" }).map(([type, sign]) => {
    const control = keepingFocus(h("button", { type: "button", class: type }, icon(sign), t(`command.${type}`)));
    const ignore = () => signal("ignored");
    meaning.watch(control, () => (link.can(type) ? link.send({ type }) : ignore()), ignore);
    return { type, control };
  });
  const row = h("div", { class: "answers" }, ...answers.map(({ control }) => control));
  const element = h("section", { class: "question", hidden: true }, scroller(h("div", {}, title, answerers)), row);
  let round = -1;
  function show() {
    const { view } = link;
    element.hidden = !view?.question;
    if (!view?.question) return;
    setText(title, questionText(view));
    setText(answerers, answerersText(view));
    for (const { type, control } of answers) control.hidden = !view.can.includes(type);
    row.hidden = answers.every(({ control }) => control.hidden);
    if (view.round !== round) element.scrollIntoView({ block: "nearest" });
    round = view.round;
    for (const { type, control } of answers) enable(control, link.can(type) && meaning.settled);
  }
  link.watch(show);
  meaning.on("counts", show);
  return element;
}
