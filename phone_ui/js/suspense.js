/**
 * The hub's views have the result of a face-down pile before its first card is turned. The page must not give that
 * away, by a life, a level, a new hand or a button. So all its parts are shown a view that is no further than the story.
 */

import { hubTurns, me } from "./view.js";

/** @import { View } from "./view.js" */

/** @param {View} view @param {boolean} skipped This player has chosen not to watch. @returns {View} */
export function soFar(view, skipped) {
  const { reveal, last_level } = view;
  if (!hubTurns(view) || !reveal || !last_level) return view;
  if (skipped || me(view)?.ready) return { ...view, reveal: null };
  return {
    ...view,
    ...{ phase: "focus", level: last_level.level, lives: reveal.lives, shurikens: reveal.shurikens },
    ...{ hand: [], pile: [], pile_size: 0, discards: [], cards_left: 0, last_level: null, replay: [] },
    players: view.players.map((player) => ({ ...player, cards: 0, ready: false })),
    can: view.you === null ? [] : ["ready", "voice"],
  };
}
