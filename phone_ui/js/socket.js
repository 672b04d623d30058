/** A WebSocket that notices when it is dead and opens another. */

import { Emitter } from "./emitter.js";

const PING_EVERY_MS = 2000;
const PATIENCE_MS = 4000; // Longer than a stall on poor Wi-Fi.
const WAKING_PATIENCE_MS = 1000; // After a screen lock a socket can look open and be dead.
const RETRY_MS = [100, 300, 600, 1000, 2000];

/** @extends {Emitter<{open: null, message: any, lost: null}>} */
export class Socket extends Emitter {
  /** @type {WebSocket | null} */
  #socket = null;
  #url = "";
  #failures = 0;
  #deadline = 0;
  #retry = 0;

  constructor() {
    super();
    setInterval(() => this.#deadline || this.#ping(PATIENCE_MS), PING_EVERY_MS);
    const wake = () => (this.#socket ? this.#ping(WAKING_PATIENCE_MS) : this.open());
    document.addEventListener("visibilitychange", () => document.hidden || wake());
    addEventListener("online", wake);
    addEventListener("pageshow", (event) => event.persisted && wake());
    addEventListener("pagehide", () => this.#drop());
  }

  /** Opens a new connection, in place of any other. */
  open(url = this.#url) {
    this.#url = url;
    if (!url) return; // The table's code is not known yet.
    this.#drop();
    try {
      this.#socket = new WebSocket(this.#url);
    } catch {
      this.#lose();
      return;
    }
    this.#expectAnswer(PATIENCE_MS);
    this.#socket.onopen = () => this.emit("open", null);
    this.#socket.onclose = () => this.#lose();
    this.#socket.onmessage = (event) => {
      clearTimeout(this.#deadline);
      this.#deadline = this.#failures = 0;
      this.emit("message", JSON.parse(event.data));
    };
  }

  /** @param {object} message @returns {boolean} Whether there was a connection to send it on. */
  send(message) {
    if (!this.#socket || this.#socket.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /** @param {number} patience */
  #ping(patience) {
    if (this.send({ type: "ping" })) this.#expectAnswer(patience);
  }

  /** @param {number} patience */
  #expectAnswer(patience) {
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(() => this.#lose(), patience);
  }

  #lose() {
    this.#drop();
    this.#retry = setTimeout(() => this.open(), RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]);
    this.emit("lost", null);
  }

  /** A dead socket may take minutes to report that it has closed, so nothing waits for that. */
  #drop() {
    clearTimeout(this.#retry);
    clearTimeout(this.#deadline);
    this.#deadline = 0;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }
}
