/** "Hear my cards": who speaks the hand, once the player has confirmed that nobody else can hear. */

import { button, h } from "../dom.js";
import { chooseSpokenBy, settings } from "../settings.js";
import { t } from "../words.js";
import { settingBox } from "./menu.js";
import { sheet } from "./sheet.js";

/** @param {import("../link.js").Link} link @param {import("../eyes-free/voice.js").Voice} voice */
export function eyesFreeSheet(link, voice) {
  const ways = /** @type {const} */ (["reader", "voice", "off"]).map((way) => {
    const control = button({ class: "way" }, () => chooseSpokenBy(way), t(`eyes_free.${way}`));
    const show = () => control.setAttribute("aria-pressed", String(settings.get("spoken_by") === way));
    settings.on("change", show);
    show();
    return control;
  });
  const speed = h("input", { type: "range", min: 0.6, max: 3, step: 0.2, value: settings.get("speed") });
  speed.addEventListener("change", () => {
    settings.set("speed", speed.valueAsNumber);
    if (settings.get("spoken_by") !== "reader") voice.say(t("eyes_free.sample"));
  });
  const slider = h("label", { class: "slider" }, t("eyes_free.speed"), speed);
  const warning = h("p", { id: "cards-warning" }, t("eyes_free.warning"));
  const parts = sheet(
    link,
    t("eyes_free.heading"),
    "headphones",
    warning,
    ...ways,
    slider,
    settingBox("read_captions"),
  );
  parts.dialog.setAttribute("aria-describedby", warning.id);
  return parts;
}
