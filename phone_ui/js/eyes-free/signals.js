/** Each cue as a sound and a vibration on the phone itself. They differ in rhythm as well as pitch. */

import { isFramed, settings } from "../settings.js";
import { audio } from "./audio.js";

/** @import { Link } from "../link.js" */

/** @type {Record<string, {notes: number[], step: number, ring: number, buzz: number[], wave?: OscillatorType}>} */
const SIGNALS = {
  join: { notes: [523, 659], step: 0.1, ring: 0.25, buzz: [20] },
  open: { notes: [784, 1175, 1568], step: 0, ring: 0.9, buzz: [220] },
  card: { notes: [1320], step: 0, ring: 0.06, buzz: [30] },
  pause: { notes: [587, 440], step: 0.14, ring: 0.3, buzz: [120, 80, 40] },
  mistake: { notes: [233, 196, 147], step: 0.13, ring: 0.35, buzz: [300, 80, 300, 80, 300], wave: "triangle" },
  too_soon: { notes: [233, 165], step: 0, ring: 0.4, buzz: [300], wave: "triangle" },
  vote: { notes: [659, 659, 988], step: 0.12, ring: 0.16, buzz: [60, 70, 60, 70, 60] },
  shuriken: { notes: [1760, 1319, 988, 740], step: 0.05, ring: 0.14, buzz: [40, 40, 160] },
  level: { notes: [523, 659, 784], step: 0.11, ring: 0.45, buzz: [80, 60, 80, 60, 240] },
  won: { notes: [523, 659, 784, 1047, 1319], step: 0.14, ring: 0.9, buzz: [80, 60, 80, 60, 80, 60, 500] },
  lost: { notes: [392, 330, 262, 196], step: 0.26, ring: 0.7, buzz: [700] },
  ready: { notes: [440], step: 0, ring: 0.18, buzz: [15] },
  offline: { notes: [494, 330], step: 0.3, ring: 0.3, buzz: [200, 200, 200], wave: "triangle" },
  online: { notes: [330, 494], step: 0.15, ring: 0.3, buzz: [40, 60, 40] },
  ignored: { notes: [165], step: 0, ring: 0.08, buzz: [10, 40, 10], wave: "triangle" },
};

const sounding = () => settings.get("sounds") || isFramed();

/** @param {string} name A cue, a change in the connection, or the answer to this player's own press. */
export function signal(name) {
  const { notes, step, ring, buzz, wave = "sine" } = SIGNALS[name];
  if (settings.get("vibration") || isFramed()) navigator.vibrate?.(buzz);
  if (!sounding()) return;
  const context = audio();
  // A context that still waits for its first tap would save these notes up and play them all at once.
  if (context.state !== "running") return;
  notes.forEach((frequency, index) => {
    const start = context.currentTime + index * step;
    const tone = new OscillatorNode(context, { frequency, type: wave });
    const level = new GainNode(context, { gain: 0 });
    level.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.2, start + 0.005);
    level.gain.exponentialRampToValueAtTime(0.001, start + ring);
    tone.connect(level).connect(context.destination);
    tone.start(start);
    tone.stop(start + ring);
  });
}

/** @param {Link} link */
export function signalCues(link) {
  link.on("cue", ({ cue }) => signal(cue));
  link.on("trouble", (trouble) => signal(trouble ? "offline" : "online"));
  const unlock = () => sounding() && audio();
  for (const event of ["pointerup", "click", "keydown"]) addEventListener(event, unlock);
  settings.on("change", unlock);
}
