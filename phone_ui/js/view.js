/** What the hub tells a client, as voicemind/table/view.py defines it, and the few things worked out from it. */

/**
 * @typedef {{id: number, name: string, cards: number, ready: boolean, connected: boolean, bot: boolean,
 *   eyes_free: boolean}} Player
 * @typedef {{card: number, how: "laid" | "mistake" | "skipped" | "shuriken" | "left", seat: number | null,
 *   at: number, near: boolean}} Shown
 * @typedef {{level: number, pile: number[], discards: number[], face_down: boolean, shown: Shown[],
 *   earned: "life" | "shuriken" | null}} Level
 * @typedef {{pile: number[], early: number[], skipped: number[]}} Turned
 * @typedef {{id: number, number: number | null, report: "card" | "discard" | "had" | "mistake" | "shuriken" |
 *   "level_complete" | "turn_over" | "lives" | "shurikens" | "level" | "players"}} Entry
 * @typedef {{
 *   phase: "lobby" | "focus" | "playing" | "asking" | "won" | "lost", round: number, first_level: number,
 *   level: number, levels: number, lives: number, shurikens: number, rewards: Record<number, "life" | "shuriken">,
 *   face_down: boolean, pile: number[], pile_size: number, discards: number[], cards_left: number,
 *   mistake: {card: number | null, skipped: Shown[]} | null, last_level: Level | null, replay: Level[],
 *   reveal: (Turned & {left: number, lives: number, shurikens: number}) | null,
 *   question: string | null, about: string[], agreed: boolean, offer: string | null,
 *   you: number | null, name: string | null, hand: number[], players: Player[], waiting: string[], benched: boolean,
 *   crowded_out: string[], shelf: {players: string[], level: number}[], can: string[], can_say: string[],
 *   deck: number | null, ledger: Entry[], chore: "deal" | "discard" | null,
 *   house_rules: string[], lesson: string | null, asleep: boolean, muted: boolean,
 * }} View
 */

/** @param {View} view @param {number | null} seat */
export const playerAt = (view, seat) => view.players.find((player) => player.id === seat);

/** @param {View} view */
export const me = (view) => playerAt(view, view.you);

/** @param {View} view */
export const isOver = (view) => view.phase === "won" || view.phase === "lost";

/** @param {View} view */
export const inGame = (view) => view.level > 0 && !isOver(view);

/** The others have left this game, which now needs a bot or a friend. @param {View} view */
export const isAlone = (view) => hasHand(view) && view.players.length === 1;

/** @param {View} view */
export const absent = (view) => view.players.filter((player) => !player.connected);

/** Whether this phone has been dealt in to a game that is under way. @param {View} view */
export const hasHand = (view) => view.you !== null && view.deck === null && inGame(view);

/** Whether the page shows Refocus and Shuriken. With real cards it always does, so that they never appear where Start was. @param {View} view */
export const hasTools = (view) => view.deck !== null || (inGame(view) && view.you !== null);

/** Whether the hub is turning a face-down pile. Real cards are turned by their players. @param {View} view */
export const hubTurns = (view) => view.reveal !== null && view.deck === null;

/** The names that a focus is waiting for. @param {View} view */
export const awaited = (view) =>
  view.players.filter((player) => !player.ready || (!player.connected && player.cards)).map((player) => player.name);

/** Every player's phone is away from an unfinished game. @param {View} view */
export const deserted = (view) =>
  inGame(view) && view.deck === null && view.players.every((player) => player.bot || !player.connected);

/** A focus that a missing phone may be holding up. @param {View} view */
export const stalled = (view) => view.phase === "focus" && absent(view).length > 0;
