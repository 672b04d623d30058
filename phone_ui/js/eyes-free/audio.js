/** @type {AudioContext | undefined} */
let context;

/** The page's one audio context. Browsers let it run only once this has been called during a tap or a key press. */
export function audio() {
  if (!context) {
    // Otherwise the silent switch of an iPhone mutes it.
    if ("audioSession" in navigator) /** @type {any} */ (navigator.audioSession).type = "playback";
    context = new AudioContext();
  }
  if (context.state !== "running") context.resume();
  return context;
}
