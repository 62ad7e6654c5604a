// Takes each message from the game and draws it. The page holds no rules.

import { picturesLoaded, useArt } from "./art.js";
import { keepAwake } from "./awake.js";
import { signScreen } from "./boards.js";
import { connect, requests } from "./connection.js";
import { showLevels } from "./controls.js";
import { build, byId, h, patch } from "./dom.js";
import { namesDialog } from "./farm.js";
import { listenToKeys } from "./keys.js";
import { changes, dropNotices, hideSeenNotices, moments, showFor, showNotice } from "./moments.js";
import { flyStack, throwConfetti } from "./motion.js";
import { phoneDialog } from "./phones.js";
import { timePlayheads } from "./party.js";
import { setupDialog, setupScreen } from "./setup.js";
import { tableScreen } from "./table.js";
import { isGentle, isWon } from "./together.js";
import { verdictsDialog } from "./verdicts.js";

const LOST = "The game on this computer has stopped. Open Voice Oink again to play on.";
const screen = byId("screen");
const reader = byId("reader");
let shown = { kind: "waiting" };
let opener = null;

const SCREENS = {
  waiting: () => signScreen("chick", "Getting ready…"),
  setup: (setup) => [setupScreen(setup), setupDialog(setup)],
  table: (table) => [
    tableScreen(table),
    !table.view.menu && !table.view.question && [verdictsDialog(table), phoneDialog(), namesDialog(table)],
  ],
  lost: () => signScreen("monkey", "Where did the game go?", LOST),
  closed: () =>
    signScreen("pig", "Thanks for playing!", "The microphones are off. You can close this page."),
};

const NEWS = {
  levels: showLevels,
  phones: (phones) => showFor(Infinity, "phones", phones),
  read: ({ text }) => readOut(text),
  notice({ text, aloud }) {
    showNotice(text);
    if (aloud) readOut(text);
  },
  overheard: (said) => said.players.forEach((name) => showFor(1.6, `said ${name}`, said)),
  event: (event) => shown.kind === "table" && EVENTS[event.event]?.(event),
};

const EVENTS = {
  won: ({ player, cards }) => handOver(cards, [player]),
  tie: ({ players, cards }) => handOver(cards, players),
  over({ unfinished }) {
    const { chase } = shown.view;
    if (chase ? isWon(chase) && !isGentle(shown.view) : !unfinished) throwConfetti();
  },
  mistake(mistake) {
    if (shown.view.chase || shown.view.lesson) return; // Nobody is blamed.
    showFor(2.5, `said ${mistake.player}`, { text: `${mistake.call}? No!`, understood: false });
    if (mistake.penalty !== "monkey") return;
    showFor(2.5, `monkey ${mistake.player}`, true);
    showFor(2.5, "monkey", mistake);
  },
};

function handOver(cards, winners) {
  shown.view.seats.forEach(({ name }, place) => winners.includes(name) && flyStack(place, cards));
}

function readOut(text) {
  reader.append(build(h("p", {}, text)));
  if (reader.childElementCount > 5) reader.firstChild?.remove();
}

function readOutAdvice(before, after) {
  const advice = (setup) => [setup.no_microphone, setup.problem, ...(setup.warnings ?? [])];
  advice(after)
    .filter((text) => text && !advice(before).includes(text))
    .forEach(readOut);
}

function receive(message) {
  if (message.kind in NEWS) return NEWS[message.kind](message);
  if (message.kind !== shown.kind) {
    moments.delete("dialog");
    if (message.kind === "lost") readOut("The game on this computer has stopped.");
  }
  // The practice round's lines hold calls, and must not be there to be read out in play.
  // Nor may play run on under a dialog.
  if (message.view?.phase === "playing" && shown.view?.phase !== "playing") {
    reader.replaceChildren();
    moments.delete("dialog");
  }
  // A fault is shown for as long as it lasts, and no longer.
  dropNotices(message.view?.faults ?? []);
  if (message.kind === "setup") readOutAdvice(shown, message);
  keepAwake(["practice", "playing", "paused"].includes(message.view?.phase));
  shown = message;
  draw();
}

function draw() {
  const focused = document.activeElement ?? document.body;
  useArt(shown);
  patch(screen, h("div", {}, SCREENS[shown.kind](shown)).children);
  timePlayheads();
  const unopened = screen.querySelector("dialog:not([open])");
  if (unopened instanceof HTMLDialogElement) {
    if (focused.isConnected) opener = focused;
    unopened.showModal();
  } else if (!focused.isConnected && !screen.querySelector("dialog")) {
    (opener?.isConnected ? opener : screen).focus();
    opener = null;
  }
}

changes.addEventListener("change", draw);
// In set-up a notice is mostly a refusal, which the next change answers.
requests.addEventListener("sent", () => shown.kind === "setup" && hideSeenNotices());
listenToKeys(() => (["table", "setup"].includes(shown.kind) ? shown : null));
draw();
await picturesLoaded;
connect(receive);
