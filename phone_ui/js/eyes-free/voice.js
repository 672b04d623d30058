/** The phone's own voice. Where it has none to trust, the hub renders each line and sends it to this seat alone. */

import { settings } from "../settings.js";
import { t } from "../words.js";
import { audio } from "./audio.js";
import { privateVoice } from "./private-voice.js";

/** @import { Link } from "../link.js" */
/**
 * A line with a `topic` gives way only to a newer one on that topic, and one with `cards` is finished even then.
 * Any other, such as a caption or a control's name, gives way to whatever is said next.
 * @typedef {{topic?: string, cards?: boolean, said?: () => void}} Manner `said` is called once it has been said.
 * @typedef {Manner & {text: string}} Line
 */

const AFTER_CANCEL_MS = 250; // iOS drops a line that comes any sooner.
const LONGEST = /\S.{0,198}(?=\s|$)|\S{199}/g; // The hub renders 200 characters at most.

/** Longer than any voice takes. Browsers lose the end of a line now and then, and the buttons wait for it. @param {string} text */
const patience = (text) =>
  (2500 + 120 * text.length + 400 * (text.match(/\d/g)?.length ?? 0)) / Math.min(1, settings.get("speed"));

export class Voice {
  #link;
  /** @type {Line[]} The line being spoken, and those that wait for it. */
  #lines = [];
  /** Rises with each line, so that whatever still happens to an earlier one is ignored. */
  #turn = 0;
  #voiceless = !window.speechSynthesis;
  #cancelledAt = -Infinity;
  #watchdog = 0;
  #askedHub = false;
  /** @type {AudioBufferSourceNode | SpeechSynthesisUtterance | null} Held, or a browser may collect it unfinished. */
  #sounding = null;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
    window.speechSynthesis?.getVoices(); // The first call only starts the list loading.
    link.on("speech", ({ wav, id }) => this.#play(wav, id));
    link.on("refused", ({ request, reason }) => {
      if (request !== "speak") return;
      const unsaid = this.#lines[0]?.text;
      if (this.#withoutHub() || reason !== "no_voice" || unsaid === t("eyes_free.no_voice")) return;
      link.emit("notice", t("eyes_free.no_voice"));
    });
    link.on("online", (online) => online || this.#withoutHub());
  }

  /** Says this as soon as it may, in place of all that gives way to it. @param {string} text @param {Manner} manner */
  say(text, manner = {}) {
    const [current, ...waiting] = this.#lines;
    /** @param {Line} line */
    const stays = (line) => line.topic && line.topic !== manner.topic;
    const goesOn = current && (stays(current) || current.cards);
    if (!goesOn) this.#stop();
    this.#lines = [...(goesOn ? [current] : []), ...waiting.filter(stays), ...pieces(text, manner)];
    if (!goesOn) this.#begin();
  }

  /** Says this in its turn. @param {string} text @param {Manner} manner */
  add(text, manner = {}) {
    const idle = !this.#lines.length;
    const kept = this.#lines.filter(({ topic }, place) => !place || !topic || topic !== manner.topic);
    this.#lines = [...kept, ...pieces(text, manner)];
    if (idle) this.#begin();
  }

  hush() {
    this.#stop();
    this.#lines = [];
  }

  #stop() {
    this.#turn++;
    this.#askedHub = false;
    clearTimeout(this.#watchdog);
    if (this.#sounding instanceof AudioBufferSourceNode) this.#sounding.stop();
    else if (this.#sounding) {
      speechSynthesis.cancel();
      this.#cancelledAt = performance.now();
    }
    this.#sounding = null;
  }

  #begin() {
    if (!this.#lines.length) return;
    const turn = ++this.#turn;
    const [{ text }] = this.#lines;
    this.#giveUpAfter(patience(text));
    const voice = this.#voiceless ? null : privateVoice();
    if (voice) return this.#speak(text, voice, turn);
    const { view, socket } = this.#link;
    this.#askedHub = true;
    if (!(view?.you || view?.benched) || !socket.send({ type: "speak", text, id: turn })) this.#withoutHub();
  }

  /** Any voice may say a line that cannot hold a card, such as that the hub is out of reach. @returns {boolean} */
  #withoutHub() {
    if (!this.#askedHub) return true;
    this.#askedHub = false;
    const [{ text }] = this.#lines;
    const sayable = !this.#voiceless && !(this.#link.view?.you && /\d/.test(text));
    if (sayable) this.#speak(text, null, this.#turn);
    else this.#next();
    return sayable;
  }

  /** @param {string} text @param {SpeechSynthesisVoice | null} voice @param {number} turn */
  #speak(text, voice, turn) {
    if (turn !== this.#turn) return;
    const wait = this.#cancelledAt + AFTER_CANCEL_MS - performance.now();
    if (wait > 0) return void setTimeout(() => this.#speak(text, voice, turn), wait);
    const utterance = (this.#sounding = new SpeechSynthesisUtterance(text));
    utterance.lang = voice?.lang ?? document.documentElement.lang;
    utterance.rate = settings.get("speed");
    utterance.voice = voice;
    utterance.onend = () => this.#ended(turn);
    utterance.onerror = ({ error }) => {
      if (["not-allowed", "canceled", "interrupted", "audio-busy"].includes(error)) this.#ended(turn);
      else if (turn === this.#turn) {
        this.#voiceless ||= voice !== null;
        this.#sounding = null;
        if (voice) this.#begin();
        else this.#next();
      }
    };
    speechSynthesis.speak(utterance);
  }

  /** @param {string} wav @param {number} turn */
  async #play(wav, turn) {
    const context = audio();
    const buffer = await context.decodeAudioData(Uint8Array.from(atob(wav), (byte) => byte.charCodeAt(0)).buffer);
    if (turn !== this.#turn || !this.#askedHub) return;
    this.#askedHub = false;
    this.#giveUpAfter(1000 * buffer.duration + patience(""));
    const source = (this.#sounding = new AudioBufferSourceNode(context, { buffer }));
    source.onended = () => this.#ended(turn);
    source.connect(context.destination);
    source.start();
  }

  /** @param {number} ms */
  #giveUpAfter(ms) {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#next(), ms);
  }

  /** @param {number} turn */
  #ended(turn) {
    if (turn !== this.#turn) return;
    this.#sounding = null;
    this.#next();
  }

  #next() {
    this.#stop();
    const line = this.#lines.shift();
    this.#begin();
    line?.said?.();
  }
}

/** @param {string} text @param {Manner} manner @returns {Line[]} */
function pieces(text, { said, ...manner }) {
  const texts = text.match(LONGEST) ?? [];
  return texts.map((piece, place) => ({ ...manner, text: piece, said: place === texts.length - 1 ? said : undefined }));
}
