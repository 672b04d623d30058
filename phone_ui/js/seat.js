/** This tab's claim to a seat: its token, which brings it back after a reload, a lost connection or in a second tab. */

import { device, tab } from "./stored.js";
import { inGame } from "./view.js";

/** @import { Link } from "./link.js" */

const NO_SEAT = ""; // This tab wants a seat of its own, whatever the device remembers.

export class Seat {
  #link;
  /** @type {string | null} A name to join under once the next connection opens. */
  #name = null;
  /** This tab was given the seat that another had taken, which may not be what its owner wants. */
  inherited = tab.get("token") === null && Boolean(device.get("token"));

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
    link.on("open", () => {
      const token = tab.get("token") ?? device.get("token");
      if (this.#name !== null) link.join({ name: this.#name });
      else if (token) link.join({ token });
      this.#name = null;
    });
    link.on("welcome", ({ token }) => {
      tab.set("token", token);
      device.set("token", token);
    });
    link.on("refused", ({ reason, text }) => {
      if (reason !== "unknown_token") return;
      this.#forget();
      queueMicrotask(() => link.emit("notice", text)); // After the view that follows, which clears all notices.
    });
    noteBeingLeftOut(link);
    answerProbes(link);
  }

  /** @param {string} name */
  join(name) {
    device.set("name", name);
    if (this.#link.online && !tab.get("token")) return this.#link.join({ name });
    this.#name = name;
    this.startAfresh();
  }

  /** Lets go of the seat in this tab alone. A connection speaks for one phone, so it takes a new one. */
  startAfresh() {
    this.inherited = false;
    tab.set("token", NO_SEAT);
    tab.set("left_out", false);
    this.#link.socket.open();
  }

  #forget() {
    if (!tab.get("token") || tab.get("token") === device.get("token")) device.set("token", null);
    tab.set("token", NO_SEAT);
    this.inherited = false;
  }
}

/** Whether this phone had a seat, and came back to find a game going on without it. */
export const wasLeftOut = () => Boolean(tab.get("left_out"));

/** @param {Link} link */
function noteBeingLeftOut(link) {
  let justBack = false;
  link.on("welcome", () => (justBack = true));
  link.on("view", (view) => {
    if (view.you === null && !view.benched) return;
    const token = tab.get("token");
    const hadSeat = (tab.get("seated") ?? device.get("seated")) === token;
    const leftOut = view.benched && inGame(view) && (wasLeftOut() || (justBack && hadSeat));
    justBack = false;
    if (leftOut !== wasLeftOut()) tab.set("left_out", leftOut);
    if (hadSeat === view.benched) for (const store of [tab, device]) store.set("seated", view.benched ? "" : token);
  });
}

/**
 * A probe asks whether this player could have tapped. Behind a locked screen they could not, though the script may
 * still run, so it goes unanswered and costs no life. Tabs that share a device answer while any of them shows.
 * @param {Link} link
 */
function answerProbes(link) {
  const thisTab = Math.random();
  const note = () => {
    if (!document.hidden) device.set("showing", thisTab);
    else if (device.get("showing") === thisTab) device.set("showing", null);
  };
  note();
  document.addEventListener("visibilitychange", note);
  link.on("probe", ({ id }) => {
    if (!document.hidden || device.get("showing")) link.socket.send({ type: "awake", id });
  });
}
