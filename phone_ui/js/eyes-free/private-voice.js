/** Apple's joke and robot voices. Safari gives their family, and Chrome only their names. */
const JOKE = /eloquence|speech\.synthesis\.voice|^(Albert|(Bad|Good) News|Bahh|Bells|Boing|Bubbles|Cellos)$/;

/** The best voice that is known to keep a hand on this device, if there is one. */
export function privateVoice() {
  // Android calls every voice local, even one that speaks through a server.
  if (navigator.userAgent.includes("Android")) return null;
  // Posing as a desktop, it still writes "en_US" or "eng-US", which do not match.
  const language = `${document.documentElement.lang}-`;
  const usable = speechSynthesis
    .getVoices()
    .filter((voice) => voice.localService && `${voice.lang}-`.startsWith(language) && !JOKE.test(voice.voiceURI));
  // Safari marks them all as the default.
  const best = usable.some((voice) => voice.default) ? usable.filter((voice) => voice.default) : usable;
  return best.find((voice) => voice.lang === navigator.language) ?? best[0] ?? null;
}
