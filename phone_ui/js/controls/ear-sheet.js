/** Where a player gives their word that nobody else can hear their phone. */

import { button, h } from "../dom.js";
import { chooseEar, settings } from "../settings.js";
import { t } from "../words.js";
import { settingBox } from "./menu.js";
import { sheet } from "./sheet.js";

/** @param {import("../link.js").Link} link @param {import("../ear/voice.js").Voice} voice */
export function earSheet(link, voice) {
  const ways = /** @type {const} */ (["reader", "voice", "off"]).map((way) => {
    const control = button({ class: "way" }, () => chooseEar(way), t(`ear.${way}`));
    const show = () => control.setAttribute("aria-pressed", String(settings.get("ear") === way));
    settings.on("change", show);
    show();
    return control;
  });
  const speed = h("input", { type: "range", min: 0.6, max: 3, step: 0.2, value: settings.get("speed") });
  speed.addEventListener("change", () => {
    settings.set("speed", speed.valueAsNumber);
    if (settings.get("ear") !== "reader") voice.say(t("ear.sample"));
  });
  const slider = h("label", { class: "slider" }, t("ear.speed"), speed);
  const warning = h("p", { id: "ear-warning" }, t("ear.warning"));
  const parts = sheet(link, t("ear.heading"), "ear", warning, ...ways, slider, settingBox("read_captions"));
  parts.dialog.setAttribute("aria-describedby", warning.id);
  return parts;
}
