/** Tells a player who cannot see the page what has happened, who is waited for, and what a press would do. */

import { prospects } from "../controls/join.js";
import { answerersText, choreText, due, isOfUse, questionText } from "../meaning.js";
import { endingText } from "../parts/ending.js";
import { judged, verdict } from "../parts/turned.js";
import { ownVoice, settings } from "../settings.js";
import { tab } from "../stored.js";
import { awaited, inGame, isAlone, isOver, me } from "../view.js";
import { listing, t } from "../words.js";

/** @import { Link } from "../link.js" */
/** @import { Meaning } from "../meaning.js" */
/** @import { Level, View } from "../view.js" */
/** @import { Announcer } from "./announcer.js" */

const AT_DOOR = { round: -2, question: null };

/** @param {unknown[]} sentences */
const joined = (...sentences) => sentences.filter(Boolean).join(" ");

/** How things stand for this player. @param {View} view */
function standing(view) {
  const mayAnswer = view.can.includes("yes");
  if (view.benched && view.deck === null && !mayAnswer) {
    return view.question === "claim" ? t("guide.claimed") : prospects(view);
  }
  if (view.question) return joined(questionText(view), answerersText(view));
  if (isAlone(view)) return t("hand.alone");
  const names = view.phase === "focus" && me(view)?.ready && listing(awaited(view));
  return names ? t("guide.waiting_for", { names }) : "";
}

/** What to do next. Only the phone's own voice needs this: a screen reader names the button. @param {View} view */
function instruction(view) {
  if (view.question) return view.can.includes("yes") && !view.agreed ? t("guide.answer") : "";
  if (!isOfUse(view) || isAlone(view)) return "";
  if (due(view) === "skip") return t("guide.turning");
  if (view.phase === "lobby") {
    const names = view.deck === null && listing(view.players.map((player) => player.name));
    return joined(names && t("guide.seated", { names }), t("guide.start"));
  }
  if (view.deck !== null && inGame(view)) {
    return view.phase === "playing"
      ? t("guide.referee")
      : joined(choreText(view), t("guide.referee_ready"), t("guide.referee"));
  }
  return view.phase === "focus" && me(view)?.ready ? "" : t(`guide.${due(view)}`);
}

/** The loudspeaker may be off, so the phone says these itself. @param {View} view @param {Level | null} ended */
function news(view, ended) {
  const lives = t("team.lives", { count: view.lives });
  const turned = ended?.face_down && ended.pile.length && t("guide.turned", { verdict: verdict(judged(ended)), lives });
  if (isOver(view)) return joined(turned, t(`guide.${view.phase}`), endingText(view));
  return view.mistake ? t("guide.mistake", { lives }) : joined(turned);
}

export class Guide {
  #link;
  #meaning;
  #announcer;
  #told = { news: "", prompt: "", round: -1 };
  /** The round in which the layout was last put in the queue. */
  #explaining = -1;

  /** @param {Link} link @param {Meaning} meaning @param {Announcer} announcer */
  constructor(link, meaning, announcer) {
    this.#link = link;
    this.#meaning = meaning;
    this.#announcer = announcer;
  }

  /** From now on, what to do is told as if for the first time. Old news would sound like a second mistake. */
  forget() {
    this.#told = { ...this.#told, prompt: "", round: -1 };
    this.#explaining = -1;
  }

  /** Says what has happened, if that is new or must be said `again`. */
  tellNews(again = false) {
    const { view } = this.#link;
    const text = view && ownVoice() && !atDoor() ? news(view, this.#link.justEnded) : "";
    if (text && (again || text !== this.#told.news)) this.#announcer.say(text, { topic: "news" });
    this.#told.news = text;
  }

  /** Says how things stand and what to do, if that is new. With the phone's voice, no press counts before this. */
  prompt() {
    const text = this.#promptText();
    const view = atDoor() ? null : this.#link.view;
    const { round, question } = view ?? AT_DOOR;
    const urgent = round !== this.#told.round;
    if (text === this.#told.prompt && !(urgent && (question || this.#meaning.unspoken))) return;
    this.#told = { ...this.#told, prompt: text, round };
    const manner = { topic: "prompt", said: this.#meaning.whenSpoken() };
    if (!text) return manner.said();
    if (urgent && (ownVoice() || question)) this.#announcer.say(text, manner);
    else this.#announcer.add(text, manner);
    if (view) this.#explainOnce(view);
  }

  /** Says the last prompt again, for a press that had nothing to do. */
  repeat() {
    const text = this.#link.online ? this.#promptText() : t("offline");
    if (ownVoice() && text && this.#link.view?.phase !== "playing") this.#announcer.say(text);
  }

  explain() {
    this.#announcer.say(joined(t("guide.layout"), this.#link.view?.deck && t("guide.referee")));
  }

  /** Whatever happens at the table cuts this short, and then it comes again at the next pause. @param {View} view */
  #explainOnce({ round, phase, question }) {
    if (!ownVoice() || tab.get("explained") || round === this.#explaining || phase === "playing" || question) return;
    this.#explaining = round;
    this.#announcer.add(t("guide.layout"), { said: () => tab.set("explained", true) });
  }

  #promptText() {
    const { view } = this.#link;
    const door = atDoor();
    if (door) return ownVoice() ? t(door.querySelector("#code") ? "guide.code" : "guide.name") : "";
    if (!view || settings.get("spoken_by") === "off") return "";
    return joined(standing(view), ownVoice() && instruction(view));
  }
}

const atDoor = () => document.querySelector(".door:not([hidden])");
