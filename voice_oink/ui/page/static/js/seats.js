// Each player's place: animal, name, pile, score, level, and what they were just heard to say.

import { mascot, picture, portrait } from "./art.js";
import { meter } from "./controls.js";
import { h } from "./dom.js";
import { moments } from "./moments.js";
import { count } from "./words.js";

export function seats(table) {
  const places = table.view.seats.map((_, place) => seat(table, place));
  return h("ul.seats", { "aria-label": "Players" }, places);
}

function seat({ view, listened_to, call_keys }, place) {
  const { name, pile, score, sitting_out, waiting } = view.seats[place];
  const dealt = !view.chase && view.phase !== "practice" && (view.phase !== "ready" || view.going_on);
  const turn = dealt ? view.turn === name : isAsked(view, name);
  const said = moments.get(`said ${name}`);
  const isMonkey = moments.has(`monkey ${name}`) || view.party.monkeys.includes(name);
  const heard = listened_to.includes(name);
  const keys = Object.entries(call_keys[place] ?? {});
  const showsKeys = keys.length > 0 && !heard && !sitting_out;
  return h(
    "li.seat",
    { "data-place": place, "data-turn": turn, "data-out": sitting_out || waiting },
    h("span.mascot", {}, isMonkey ? picture("monkey") : mascot(place)),
    gamesWon(view.party.match, name),
    said &&
      h("span.bubble", { "data-key": said.text, "data-unclear": !said.understood }, said.text),
    h(
      "div.plate",
      {},
      h("strong.name", { title: name, dir: "auto" }, name),
      showsKeys ? keyRow(keys) : !view.chase && h("span.how", {}, status(view.seats[place])),
      heard && meter(name),
    ),
    turn && dealt && h("span.turn", {}, "next"),
    dealt &&
      h("span.pile", {}, picture("back"), h("b", {}, pile), h("span.unseen", {}, " cards left")),
    dealt &&
      h("span.score", { "data-key": score }, h("b", {}, score), h("span.unseen", {}, " cards won")),
  );
}

/** The match's score: a crown for each game that they have won. */
function gamesWon(match, name) {
  const won = match && Object.hasOwn(match.wins, name) ? match.wins[name] : 0;
  const crowns = Array.from({ length: won }, () => picture("crown"));
  return won > 0 && h("span.games-won", { role: "img", "aria-label": `${count(won, "game")} won` }, crowns);
}

function isAsked({ lesson, question }, name) {
  if (!lesson || question) return false;
  return lesson.warm_up ? lesson.waiting.includes(name) : lesson.player === name;
}

function keyRow(keys) {
  return h(
    "span.key-row",
    {},
    keys.map(([animal, key]) => h("span", {}, portrait(animal, animal), h("kbd", {}, key))),
  );
}

function status({ how, sitting_out, waiting, handicap }) {
  if (waiting) return "waiting for a turn";
  if (sitting_out) return "sitting out";
  return handicap ? `${how}, waits ${handicap.toFixed(1)} s` : how;
}
