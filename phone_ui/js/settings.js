/** How this player wants their device to behave. */

import { Emitter } from "./emitter.js";
import { device, tab } from "./stored.js";

const DEFAULTS = {
  /** Who speaks the hand. With anything but "off", the player has promised that nobody else can hear it. */
  spoken_by: /** @type {"off" | "voice" | "reader"} */ ("off"),
  speed: 1.2,
  read_captions: false,
  eyes_free: false,
  sounds: false,
  vibration: false,
  keys: true,
};

/** @typedef {typeof DEFAULTS} Values */

/** Headphones that were on last week may be off today, so `spoken_by` lasts only as long as the tab. @param {string} name */
const storeOf = (name) => (name === "spoken_by" ? tab : device);

/** Browsers have `spoken_by` stored under an older name. @param {string} name */
const keyOf = (name) => (name === "spoken_by" ? "ear" : name);

/** @extends {Emitter<{change: keyof Values}>} */
class Settings extends Emitter {
  /** @template {keyof Values} K @param {K} name @returns {Values[K]} */
  get(name) {
    // The tab's own copy comes first, so two players on one device do not change each other's settings.
    return tab.get(keyOf(name)) ?? storeOf(name).get(keyOf(name)) ?? DEFAULTS[name];
  }

  /** @template {keyof Values} K @param {K} name @param {Values[K]} value */
  set(name, value) {
    tab.set(keyOf(name), value);
    storeOf(name).set(keyOf(name), value);
    this.emit("change", name);
  }
}

export const settings = new Settings();

/** Hearing a number takes longer than seeing it, and eyes-free seats are given that time. @param {Values["spoken_by"]} way */
export function chooseSpokenBy(way) {
  settings.set("eyes_free", way !== "off");
  settings.set("spoken_by", way);
  device.set("last_ear", way);
}

/** Whether this device last played by its own voice, and this tab has yet to be told about headphones. */
export const hadOwnVoice = () => device.get("last_ear") === "voice" && tab.get(keyOf("spoken_by")) === null;

/** Whether the player has chosen the phone's own voice. */
export const ownVoice = () => settings.get("spoken_by") === "voice";

/** Whether every control has a fixed place, by an edge or a corner. The phone's voice names those places. */
export const isFramed = () => settings.get("eyes_free") || ownVoice();
