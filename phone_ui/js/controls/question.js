/** The hub's question, with Yes and No. */

import { button, enable, h, setText } from "../dom.js";
import { Guard } from "../guard.js";
import { icon } from "../parts/icons.js";
import { listing, t } from "../words.js";

/** @import { Link } from "../link.js" */
/** @import { View } from "../view.js" */

/** @param {View} view */
export function questionText(view) {
  return view.agreed ? t("question.agreed") : t(`question.${view.question}`, { about: listing(view.about) });
}

/** @param {Link} link */
export function question(link) {
  const title = h("h2");
  // These buttons appear where a finger may already be on its way to Play.
  const guard = new Guard();
  let timer = 0;
  const answers = Object.entries({ yes: "tick", no: "cross" }).map(([type, sign]) => {
    const control = button({ class: type }, () => link.send({ type }), icon(sign), t(`command.${type}`));
    return { type, control };
  });
  const row = h("div", { class: "answers" }, ...answers.map(({ control }) => control));
  const element = h("section", { class: "question", hidden: true }, title, row);
  /** @param {View} view */
  function show(view) {
    element.hidden = !view.question;
    const isNew = guard.mean(view.question ? `${view.question} ${view.round}` : "", performance.now(), false);
    if (!view.question) return;
    setText(title, questionText(view));
    row.hidden = !view.can.includes("yes") && !view.can.includes("no");
    if (isNew) element.scrollIntoView({ block: "nearest" });
    const wait = guard.wait(performance.now());
    for (const { type, control } of answers) enable(control, link.can(type) && !wait);
    clearTimeout(timer);
    if (wait) timer = setTimeout(() => link.view && show(link.view), wait);
  }
  link.watch(show);
  return element;
}
