/** The places for the referee's controls. `referee/` fills them, and is fetched only once real cards are in use. */

import { h } from "../dom.js";
import { t } from "../words.js";

/** @param {import("../link.js").Link} link @param {import("../meaning.js").Meaning} meaning */
export function realCards(link, meaning) {
  const reports = h("footer", { class: "reports", hidden: true });
  const panel = h("section", { class: "referee", hidden: true });
  const places = { reports, panel, another: h("div", { class: "offers" }) };
  /** @type {Promise<void> | undefined} */
  let loading;
  link.on("view", (view) => {
    reports.hidden = view.deck === null;
    panel.hidden = reports.hidden || !view.level;
    if (reports.hidden) return;
    loading ??= import("../referee/setup.js")
      .then(({ setUpReferee }) => setUpReferee(link, meaning, places))
      .catch(() => reports.append(h("p", { class: "problem", role: "alert" }, t("trouble.no_referee"))));
  });
  return places;
}
