/** The sheet in which the table puts the hub right: the level's entries, and the figures that it can overrule. */

import { group } from "../controls/menu.js";
import { sheet } from "../controls/sheet.js";
import { button, h, setText } from "../dom.js";
import { t } from "../words.js";
import { numberForm } from "./number-form.js";

/** @import { Link } from "../link.js" */
/** @import { Entry } from "../view.js" */

const FIGURES = /** @type {const} */ (["lives", "shurikens", "level", "players"]);

/** @param {Link} link */
export function corrections(link) {
  const overruling = group(t("ledger.figures"), ...FIGURES.map((figure) => figureForm(link, figure)));
  const parts = sheet(link, t("ledger.heading"), "", overruling, ...entryList(link));
  parts.dialog.className = "ledger";
  return parts;
}

/** @param {Link} link @param {typeof FIGURES[number]} figure */
function figureForm(link, figure) {
  const { element, label, refresh } = numberForm(link, "", t(`ledger.set_${figure}`), { type: "set" }, figure);
  link.watch((view) => {
    setText(label, t(`entry.${figure}`, { number: (figure === "players" ? view.deck : view[figure]) ?? 0 }));
    refresh();
  });
  return element;
}

/** A row is left alone while its entry stands, so a new call takes away neither the focus nor a half-typed number. @param {Link} link */
function entryList(link) {
  const [hint, list] = [h("p", { class: "hint" }), h("ol")];
  link.watch(({ ledger }) => {
    setText(hint, t(ledger.length ? "ledger.hint" : "ledger.empty"));
    const keys = ledger.map((entry) => JSON.stringify(entry));
    for (const row of list.querySelectorAll("li")) if (!keys.includes(row.dataset.key ?? "")) row.remove();
    ledger.forEach((entry, place) => {
      const row = list.children[place] ?? null;
      if (row?.getAttribute("data-key") === keys[place]) return;
      list.insertBefore(h("li", { "data-key": keys[place] }, editor(link, entry)), row);
    });
  });
  return [hint, list];
}

/** @param {Link} link @param {Entry} entry */
function editor(link, { id, report, number }) {
  const isCard = number !== null && !FIGURES.some((figure) => figure === report);
  const correction = { type: "correct", wrong: number };
  const details = group(
    t(`entry.${isCard && report === "mistake" ? "skipped" : report}`, { number: number ?? 0 }),
    isCard && numberForm(link, t("ledger.instead"), t("ledger.change"), correction, "card").element,
    button({}, () => link.send({ type: "strike", entry: id }), t("ledger.strike")),
  );
  details.setAttribute("name", "entry"); // Opening one closes the others.
  return details;
}
