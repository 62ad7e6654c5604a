// The table: the bar, the two cards and what stands around them, the caption and the seats.

import { card, mascot, picture } from "./art.js";
import {
  goingOnBoard,
  helpBoard,
  lessonBoard,
  menuBoard,
  overBoard,
  pauseBoard,
  questionBoard,
  readyBoard,
  warmUpBoard,
} from "./boards.js";
import { send } from "./connection.js";
import { button, commandButton, note, warning } from "./controls.js";
import { h } from "./dom.js";
import { farmBoard, farmButton } from "./farm.js";
import { photoFinish } from "./finish.js";
import { moments, notices } from "./moments.js";
import { awardsBoard, partyBadges, partySigns, replayBoard } from "./party.js";
import { latecomers } from "./phones.js";
import { seats } from "./seats.js";
import { endingBoard, isGentle, limitBadge, safe, yard } from "./together.js";
import { count, listed } from "./words.js";

export function tableScreen(table) {
  const { view } = table;
  return h(
    "div.table",
    { "data-phase": view.phase, "data-seats": view.seats.length, "data-gentle": isGentle(view) },
    bar(table),
    h("div.stage", {}, stage(table)),
    h(
      "div.strip",
      {},
      view.caption ? h("p.caption", { "data-long": view.caption.length > 95 }, view.caption) : null,
    ),
    !isAtFarm(view) && (view.chase ? yard(view.chase) : view.phase !== "over" && seats(table)),
  );
}

function isAtFarm({ farm, menu, question, help, party }) {
  return farm?.is_open && !menu && !question && !help.length && !party.replay;
}

function bar({ view, demo, limit }) {
  const playing = view.phase === "playing";
  const inBar =
    view.phase === "practice" ? ["next", "skip", "pause"] : ["skip", "next", "save", "pause"];
  return h(
    "header.bar",
    {},
    h("h1", {}, picture("title", "Voice Oink")),
    demo && h("p.badge", {}, "Demo: synthetic voices"),
    partyBadges(view),
    view.phase !== "over" && limitBadge(limit),
    latecomers(playing),
    view.recording ? h("p.badge.recording", { title: view.recording }, "Recording") : null,
    h(
      "div.buttons",
      {},
      !view.question && inBar.map((command) => commandButton(view, command)),
      !view.question && !isAtFarm(view) && farmButton(view),
      (demo || !playing) && button("Set-up", () => send("set_up"), { symbol: "setup" }),
      !playing && !view.question && commandButton(view, "quit"),
    ),
  );
}

function stage(table) {
  const { view } = table;
  const notes = [
    ...notices()
      .filter((text) => !view.faults.includes(text))
      .map(note),
    ...view.faults.map(warning),
  ];
  const board = notes.length > 0 && h("section.notes", { "aria-label": "Notices", tabindex: 0 }, notes);
  if (isAtFarm(view)) return [farmBoard(table), board];
  const { monkeys, cheered } = view.party;
  const teaching = view.lesson && view.phase !== "paused" && !view.menu && !view.question;
  const corner = h(
    "div.left",
    {},
    teaching && (view.lesson.warm_up ? warmUpBoard : lessonBoard)(view.lesson),
    view.phase === "playing" && !view.chase && !teaching && stake(view),
    partySigns(view),
    board,
    moments.has("monkey") && !monkeys.length && !cheered.length && monkey(moments.get("monkey")),
  );
  const side = h("div.right", {}, view.chase && seats(table), photoFinish(table));
  return [corner, h("div.centre", {}, centre(table)), side];
}

function centre(table) {
  const { view } = table;
  if (view.menu) return menuBoard(view.menu, table.phrases);
  if (view.question) return questionBoard(table);
  if (view.party.replay) return replayBoard(view);
  if (view.help.length) return helpBoard(table);
  if (view.going_on) return goingOnBoard(table);
  if (view.phase === "paused") return pauseBoard(table);
  if (view.party.match?.over) return awardsBoard(view);
  if (view.phase === "over") return (view.chase ? endingBoard : overBoard)(table);
  if (view.phase === "ready") return readyBoard(table);
  const { verdict } = table;
  const taken = verdict && verdict.event !== "corrected";
  return [cards(view), taken && (view.chase ? safe(view.chase, verdict) : cheer(view, verdict))];
}

function cards(view) {
  const { reveals } = view;
  const [top, under] = [view.cards.at(-1), view.cards.at(-2)];
  // The card that was on top keeps its key, so that it is only moved and not drawn again.
  const place = (name, role, number) =>
    name ? card(name, { class: role, "data-key": `${number} ${name}` }) : h("div.space");
  return h(
    "section.cards",
    { "aria-label": "The top two cards" },
    place(under, "under", reveals - 1),
    place(top, "top", reveals),
  );
}

function stake({ stack }) {
  const backs = Array.from({ length: Math.min(stack, 5) }, () => picture("back"));
  return (
    stack > 0 &&
    h(
      "p.stake.panel",
      {},
      h("span.fan", {}, backs),
      h("span", {}, h("b", {}, count(stack, "card")), " to win"),
    )
  );
}

function cheer(view, verdict) {
  const names = verdict.players ?? (verdict.player ? [verdict.player] : []);
  const faces = view.seats.map(
    (seat, place) => names.includes(seat.name) && mascot(place),
  );
  const headline = { won: verdict.player, tie: "Dead heat!", unclaimed: "Who was that?" }[
    verdict.event
  ];
  const taken = `+ ${count(verdict.cards, "card")}${names.length > 1 ? ` each: ${listed(names)}` : ""}`;
  return h(
    "div.cheer",
    { "data-key": verdict.onset },
    h("div.faces", {}, faces),
    h(
      "p.panel",
      {},
      h("strong.name", {}, headline),
      h("span.name", {}, names.length ? taken : "The stack stays."),
    ),
  );
}

function monkey(mistake) {
  // An address of its own starts the scratching, which is inside the picture, afresh.
  const scratching = h("img", { src: `art/monkey.svg?${mistake.onset}`, alt: "The monkey" });
  return h(
    "div.oops",
    { "data-key": mistake.onset },
    scratching,
    h("p.panel", {}, h("strong", {}, "Uh uh!"), h("span.name", {}, mistake.player)),
  );
}
