/** "Count it too", for when the hub has taken this page's tap for something that it had counted already. */

import { button } from "../dom.js";
import { t } from "../words.js";

/** @import { Link } from "../link.js" */

const REPORTS = ["mistake", "level_complete", "shuriken"];
const SHOWN_MS = 15_000;

/** It goes as soon as the table moves on, since the report would then be about something else. @param {Link} link */
export function countAnother(link) {
  let refused = { type: "", standing: "" };
  let timer = 0;
  const hide = () => (control.hidden = true);
  const insist = () => link.send({ type: refused.type, another: true }) && hide();
  const control = button({ hidden: true }, insist, t("referee.another"));
  const standing = ({ view } = link) =>
    [view?.phase, view?.level, view?.lives, view?.shurikens, view?.cards_left].join();
  link.on("refused", ({ reason, request }) => {
    if (reason !== "already_counted" || !REPORTS.includes(request)) return;
    refused = { type: request, standing: standing() };
    control.hidden = !link.can(request);
    clearTimeout(timer);
    timer = setTimeout(hide, SHOWN_MS);
  });
  link.watch(() => (control.hidden ||= standing() !== refused.standing || !link.can(refused.type)));
  return control;
}
