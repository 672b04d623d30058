/** Sets up eyes-free play. It works from the first page, before the table's code is known. */

import { isFramed, ownVoice, settings } from "../settings.js";
import { t } from "../words.js";
import { Announcer } from "./announcer.js";
import { Guide } from "./guide.js";
import { HandTeller } from "./hand-teller.js";
import { signalCues } from "./signals.js";
import { speakOnTouch } from "./touch.js";
import { offerVoiceOnHold } from "./voice-offer.js";
import { Voice } from "./voice.js";

/** @import { Hand } from "../hand.js" */
/** @import { Link } from "../link.js" */
/** @import { Meaning, Sense } from "../meaning.js" */

/** @returns {Sense} */
export function sense() {
  if (!isFramed()) return "eye";
  const way = settings.get("spoken_by");
  return way === "off" ? "hub" : way;
}

/** @param {Link} link @param {Hand} hand @param {Meaning} meaning */
export function setUpEyesFree(link, hand, meaning) {
  const voice = new Voice(link);
  const announcer = new Announcer(link, voice);
  const guide = new Guide(link, meaning, announcer);
  const teller = new HandTeller(link, hand, announcer, guide);

  const dress = () => {
    document.body.classList.toggle("eyes-free", isFramed());
    document.body.dataset.spokenBy = settings.get("spoken_by");
  };
  dress();
  settings.on("change", (name) => {
    dress();
    if (name !== "spoken_by" || settings.get("spoken_by") === "off") return;
    announcer.add(t("eyes_free.confirmed"), { topic: "notice" });
    teller.retell();
  });
  hand.on("played", () => teller.follow());
  link.on("refused", ({ request }) => request === "play" && teller.follow());

  // After a reload a browser stays silent until the first touch, so nothing was heard.
  const firstTouch = new AbortController();
  const wake = () => {
    firstTouch.abort();
    announcer.hush();
    meaning.forget();
    teller.retell();
  };
  for (const event of ownVoice() ? ["pointerup", "keydown"] : []) {
    addEventListener(event, wake, { capture: true, signal: firstTouch.signal });
  }
  offerVoiceOnHold(link, voice);
  speakOnTouch(voice);
  signalCues(link);
  return { voice, announcer, guide, teller };
}
