/** The conversation with the hub. Each part of a page listens here, and sends its commands here. */

import { checkCode } from "./door.js";
import { Emitter } from "./emitter.js";
import { removeNotice } from "./no-script.js";
import { Socket } from "./socket.js";
import { soFar } from "./suspense.js";
import { hubTurns, inGame, isOver } from "./view.js";

/** @import { View } from "./view.js" */
/** @typedef {{type: string, [field: string]: unknown}} Command */

/**
 * @extends {Emitter<{
 *   view: View, line: {text: string, manner: string}, cue: {cue: string}, welcome: {token: string},
 *   refused: {reason: string, text: string, request: string}, probe: {id: number}, speech: {wav: string, id: number},
 *   open: null, online: boolean, trouble: string, notice: string,
 * }>}
 */
export class Link extends Emitter {
  /** @type {View | null} */
  view = null;
  /** @type {View | null} As the hub sent it. `view` may be keeping a result back. */
  #latest = null;
  #skippedRound = -1;
  #openedLevel = 0;
  /** The key of the words for why there is no connection, or nothing. */
  #trouble = "";
  #joining = false;
  /** @type {View | null} A new connection is a watcher's until its join is answered, and that view must not flash by. */
  #watchersView = null;
  #code = "";
  socket = new Socket();

  constructor() {
    super();
    this.socket.on("message", (message) => this.#receive(message));
    this.socket.on("open", () => {
      this.#joining = false;
      this.emit("open", null);
    });
    this.socket.on("lost", async () => {
      // A hub that has only just served the page is there, so a socket that has never worked is what is at fault.
      this.#setTrouble(this.view ? "offline" : this.#trouble || "trouble.no_socket");
      const answer = await checkCode(this.#code);
      // A refused socket gives no reason. If the hub came back with another code, the page must ask for it.
      if (answer === "wrong") location.replace(location.pathname);
      else if (!this.view) this.#setTrouble(answer === "unreachable" ? "offline" : "trouble.no_socket");
    });
  }

  /** @param {string} code */
  connect(code) {
    this.#code = code;
    this.socket.open(`${location.origin.replace("http", "ws")}/ws?code=${encodeURIComponent(code)}`);
  }

  get online() {
    return this.view !== null && !this.#trouble;
  }

  /** The level to look back on, until play opens on the next. */
  get justEnded() {
    const { view } = this;
    if (!view || isOver(view)) return view?.last_level ?? null;
    return this.#openedLevel !== view.level && !view.pile_size && !view.discards.length ? view.last_level : null;
  }

  /** @param {{name: string} | {token: string}} who */
  join(who) {
    if (this.#joining) return;
    this.#watchersView = null;
    this.#joining = this.socket.send({ type: "join", ...who, probes: true });
  }

  /** Sends a command, made on the view that is showing. @param {Command} command */
  send(command) {
    return this.online && this.socket.send({ round: this.view?.round, ...command });
  }

  /** @param {string} type */
  can(type) {
    return this.online && Boolean(this.view?.can.includes(type));
  }

  /** Goes straight to the result of a pile that is being turned, on this page alone. */
  skipReveal() {
    if (!this.#latest || !this.view || !hubTurns(this.view)) return;
    this.#skippedRound = this.#latest.round;
    this.#show(this.#latest);
  }

  /** Calls `show` with any view that there is, and whenever what can be done may have changed. @param {(view: View) => void} show */
  watch(show) {
    if (this.view) show(this.view);
    this.on("view", show);
    this.on("online", (online) => online || (this.view && show(this.view)));
  }

  /** @param {any} message */
  #receive(message) {
    if (message.type === "view") {
      if (this.#joining) this.#watchersView = message;
      else this.#show(message);
      return;
    }
    const skipping = this.#latest && hubTurns(this.#latest) && !this.view?.reveal;
    if (skipping && ["line", "cue"].includes(message.type)) return;
    const turnedAway = message.type === "refused" && message.request === "join";
    if (turnedAway || message.type === "welcome") this.#joining = false;
    this.emit(message.type, message);
    if (turnedAway && this.#watchersView) this.#show(this.#watchersView);
  }

  /** @param {View} view */
  #show(view) {
    const wasOnline = this.online;
    this.#latest = view;
    this.view = soFar(view, view.round === this.#skippedRound);
    if (view.phase === "playing" || !inGame(view)) this.#openedLevel = view.phase === "playing" ? view.level : 0;
    this.#setTrouble("");
    if (!wasOnline) this.emit("online", true);
    this.emit("view", this.view);
    removeNotice();
  }

  /** @param {string} trouble */
  #setTrouble(trouble) {
    if (trouble === this.#trouble) return;
    this.#trouble = trouble;
    this.emit("trouble", trouble);
    if (trouble) this.emit("online", false);
  }
}
