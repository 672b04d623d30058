/** How this player wants their device to behave. */

import { Emitter } from "./emitter.js";
import { device, tab } from "./stored.js";

const DEFAULTS = {
  /** Who speaks the hand. Anything but "off" is the player's word that nobody else can hear it. */
  ear: /** @type {"off" | "voice" | "reader"} */ ("off"),
  speed: 1.2,
  read_captions: false,
  eyes_free: false,
  sounds: false,
  vibration: false,
  keys: true,
};

/** @typedef {typeof DEFAULTS} Values */

/** Headphones that were on last week may be off today, so that word lasts only as long as the tab. @param {string} name */
const storeOf = (name) => (name === "ear" ? tab : device);

/** @extends {Emitter<{change: keyof Values}>} */
class Settings extends Emitter {
  /** @template {keyof Values} K @param {K} name @returns {Values[K]} */
  get(name) {
    // The tab's own copy comes first, so two players on one device do not change each other's settings.
    return tab.get(name) ?? storeOf(name).get(name) ?? DEFAULTS[name];
  }

  /** @template {keyof Values} K @param {K} name @param {Values[K]} value */
  set(name, value) {
    tab.set(name, value);
    storeOf(name).set(name, value);
    this.emit("change", name);
  }
}

export const settings = new Settings();

/** Hearing a number takes longer than seeing it, and eyes-free seats are given that time. @param {Values["ear"]} way */
export function chooseEar(way) {
  settings.set("eyes_free", way !== "off");
  settings.set("ear", way);
}

/** Whether the player has chosen the phone's own voice. */
export const ownVoice = () => settings.get("ear") === "voice";

/** Whether every control has a fixed place, by an edge or a corner. The phone's voice names those places. */
export const isFramed = () => settings.get("eyes_free") || ownVoice();
