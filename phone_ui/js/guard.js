/**
 * Decides whether a press was meant. One button is Ready and then Play, and a stray Play can cost a life.
 *
 * A press does nothing if it began under another meaning, comes before anyone could have noticed the change, belongs
 * to a run of impatient presses that began before the change, or is the second half of a double tap.
 */

const RUN_MS = 350; // Presses closer than this are one run.
export const DOUBLE_TAP_MS = 400;
const NEXT_NUMBER_MS = 150; // Nobody can hold a card between 36 and 37, so only a bounce is kept out there.

/** How long a new meaning waits. Ready and the rest wait longer than Play, where waiting is part of the game. */
const SETTLE_MS = { play: 400, other: 600 };
const EYES_FREE_SETTLE_MS = { play: 600, other: 1000 };
const ENDING_MS = 2000; // A late Play must not wipe the ending off every screen.

export class Guard {
  #meaning = "";
  #closedUntil = 0;
  #run = { meaning: "", at: -Infinity };
  /** @type {string | null} */
  #touched = null;

  /** How long until a press will count. @param {number} now */
  wait(now) {
    return Math.max(0, this.#closedUntil - now);
  }

  /** @param {string} meaning @param {number} now @param {boolean} eyesFree @returns {boolean} Whether it has changed. */
  mean(meaning, now, eyesFree) {
    if (meaning === this.#meaning) return false;
    const settle = (eyesFree ? EYES_FREE_SETTLE_MS : SETTLE_MS)[meaning === "play" ? "play" : "other"];
    this.#closedUntil = now + (this.#meaning === "play" && meaning === "start" ? ENDING_MS : settle);
    this.#meaning = meaning;
    this.#touched &&= "past"; // Even if the meaning that it came down on should return.
    return true;
  }

  /** @param {number} moment */
  closeUntil(moment) {
    this.#closedUntil = Math.max(this.#closedUntil, moment);
  }

  /** A finger has come down. Screen readers and keys press without this. */
  touch() {
    this.#touched = this.#meaning;
  }

  /** Whether a finger that came down at this moment is no part of a run from before the change. @param {number} now */
  isFresh(now) {
    return now - this.#run.at >= RUN_MS || this.#run.meaning === this.#meaning;
  }

  /** @param {number} now @param {boolean} lifted The press is a finger coming up. @returns {boolean} It was meant. */
  press(now, lifted) {
    const began = (lifted && this.#touched) || this.#meaning;
    const meaning = now - this.#run.at < RUN_MS ? this.#run.meaning : began;
    this.#run = { meaning, at: now };
    this.#touched = null;
    return meaning === this.#meaning && now >= this.#closedUntil;
  }

  /** @param {number} card @param {number | undefined} next @param {number} now */
  played(card, next, now) {
    this.#closedUntil = now + (next === card + 1 ? NEXT_NUMBER_MS : DOUBLE_TAP_MS);
  }
}
