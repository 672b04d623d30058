/** With real cards the hub knows no hands, so any page may tell it what happened. */

import { h } from "../dom.js";
import { countAnother } from "./another.js";
import { fillPanel } from "./panel.js";
import { fillReports } from "./reports.js";

/**
 * @param {import("../link.js").Link} link @param {import("../meaning.js").Meaning} meaning
 * @param {Record<"reports" | "panel" | "another", HTMLElement>} places
 */
export async function setUpReferee(link, meaning, { reports, panel, another }) {
  const styles = h("link", { rel: "stylesheet", href: "/static/css/referee.css" });
  await new Promise((onload, onerror) => document.head.append(Object.assign(styles, { onload, onerror })));
  fillReports(link, meaning, reports);
  fillPanel(link, panel);
  another.append(countAnother(link));
}
