/** The shared table, for a television or a laptop. It never takes a seat, so it is never sent a hand. */

import { keepAwake } from "./awake.js";
import { commandButton, tools } from "./controls/commands.js";
import { group, menu } from "./controls/menu.js";
import { offerAnswers } from "./controls/offer.js";
import { question } from "./controls/question.js";
import { realCards } from "./controls/real-cards.js";
import { h } from "./dom.js";
import { enter } from "./door.js";
import { mergeDoubleTaps } from "./double-tap.js";
import { Announcer } from "./eyes-free/announcer.js";
import { Link } from "./link.js";
import { Meaning } from "./meaning.js";
import { captions, offlineBanner } from "./parts/captions.js";
import { cues } from "./parts/cues.js";
import { invitation } from "./parts/invite.js";
import { seats } from "./parts/seats.js";
import { stage } from "./parts/stage.js";
import { heading, stock, track } from "./parts/team.js";
import { inGame, stalled, hasTools } from "./view.js";
import { loadWords, t } from "./words.js";

await loadWords();
mergeDoubleTaps();
const invite = await enter();
const link = new Link();
const more = menu(link, group(t("menu.invite"), invitation(invite)));
const qr = invitation(invite);
const due = h("div", { class: "offers" }, ...["start", "ready"].map((type) => commandButton(link, { type })));
const toolRow = tools(link);
const meaning = new Meaning(link);
const referee = realCards(link, meaning);
const side = h(
  "div",
  { class: "side", hidden: true },
  qr,
  offerAnswers(link),
  question(link, meaning),
  referee.another,
  due,
  referee.panel,
  toolRow,
);
const main = h(
  "main",
  {},
  offlineBanner(link),
  stage(link),
  side,
  captions(link),
  seats(link),
  new Announcer(link).element,
);
const header = h("header", {}, heading(link), track(link), stock(link), more.opener, cues(link));
document.body.append(header, h("div", { class: "page" }, main), referee.reports, more.dialog);

link.on("view", (view) => {
  document.body.dataset.phase = view.phase;
  document.body.classList.toggle("deck", view.deck !== null);
  // In a game the code is only in the way, until someone needs it to get their seat back.
  qr.hidden = view.deck !== null || (inGame(view) && !stalled(view));
  toolRow.hidden = !hasTools(view);
  side.hidden = qr.hidden && view.deck === null && !view.question;
});
link.on("refused", ({ text }) => link.emit("notice", text));
keepAwake();
link.connect(invite.code);
