// What stands in the middle of the table when the cards don't, and a lesson's sign.

import { card, icon, mascot, picture } from "./art.js";
import { send } from "./connection.js";
import { answers, button, commandButton, tick } from "./controls.js";
import { h } from "./dom.js";
import { phoneButton } from "./phones.js";
import { goal } from "./together.js";
import { count, listed, seconds, sentence } from "./words.js";

const MAIN = { class: "main huge" };
const WHILE_PAUSED = ["cards", "score", "slower", "faster", "help", "menu"];

export function goingOnBoard({ view, phrases }) {
  const left = view.seats.reduce((cards, { pile }) => cards + pile, 0);
  const { match } = view.party;
  let stand = `Your last game has ${count(left, "card")} still to play.`;
  if (match) stand = `Your match is at game ${match.game} of ${match.games}, with ${count(left, "card")} to play.`;
  if (view.chase) stand = "Your last game isn't finished.";
  return h(
    "section.paused.going-on.panel",
    {},
    h("h2", {}, "Welcome back!"),
    h("p", {}, stand),
    commandButton(view, "resume", MAIN),
    button("Start a new game", () => send("command", { command: "start" }), { symbol: "again" }),
    view.by_voice &&
      h("p.hint", {}, `Say “${phrases.resume}”, or “${phrases.start}” for a new one.`),
  );
}

export function helpBoard({ view }) {
  const onward = ["resume", "start", "again"].find((command) => command in view.commands);
  const words = Object.values(view.commands).map((phrase) => `“${phrase}”`);
  return h(
    "section.paused.help.panel",
    {},
    h("h2", {}, "How to play"),
    h(
      "ul",
      {},
      view.help.map((rule) => h("li", {}, rule)),
    ),
    view.by_voice && h("p.hint", {}, `You can say ${words.join(", ")}.`),
    commandButton(view, onward, { class: "main" }),
  );
}

export function readyBoard({ view, deck }) {
  const oink = `${sentence(deck.main_call)}!`;
  const rules = [
    ["Two of a kind", "Their sound"],
    [sentence(`${deck.a_pig} on top`), oink],
    ["They make 7", oink],
  ];
  const example = (names, at) =>
    names.length > 0 &&
    h("li", {}, h("div.pair", {}, names.map((name) => card(name))), rules[at][0], h("strong", {}, rules[at][1]));
  return h(
    "section.ready.panel",
    {},
    h("h2", {}, view.chase ? goal(view.chase) : "Be the first to shout!"),
    h("ul.examples", {}, view.examples.map(example)),
    h("p", {}, `Anything else? ${view.quiet_rule}`),
    commandButton(view, "start", MAIN),
    h("p.hint", {}, view.by_voice ? "Press the button, or say its words." : "Or press the space bar."),
    speechSwitch(view),
  );
}

export function pauseBoard(table) {
  const { view } = table;
  return h(
    "section.paused.panel",
    {},
    h("h2", {}, "Paused"),
    commandButton(view, "resume", MAIN),
    h(
      "div.buttons",
      {},
      WHILE_PAUSED.map((command) => commandButton(view, command)),
      phoneButton(),
    ),
    h(
      "p.hint",
      {},
      view.by_voice && "Press a button, or say its words. ",
      "slower" in view.commands && `Each card gets ${view.pace.toFixed(1)} seconds.`,
    ),
    speechSwitch(table.view),
  );
}

function speechSwitch({ speech }) {
  return tick("My screen reader does the talking", !speech, (on) => send("speech", { on: !on }));
}

export function overBoard({ view }) {
  const { winners } = view;
  const seats = view.seats.map((seat, place) => ({ ...seat, place }));
  const crowned = seats.filter(({ name }) => winners.includes(name));
  const wins = view.party.match ? "Match wins" : "Wins tonight";
  const none = view.result?.unfinished ? "Stopped for now" : "Nobody took a card";
  const headline =
    [none, `${winners[0]} wins!`, `${listed(winners)} share the win!`][
      winners.length
    ] ?? `${winners.length} players share the win!`;
  return h(
    "section.over.panel",
    {},
    h(
      "div.podium",
      {},
      h(
        "div.faces",
        {},
        !crowned.length && h("span", {}, picture("monkey")),
        crowned.map(({ place }) => h("span", {}, mascot(place), picture("crown"))),
      ),
      h("h2", { "data-long": headline.length > 24 }, headline),
    ),
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          ["Player", "Cards", "Fastest", "Usual", wins].map((text) =>
            h("th", { scope: "col" }, text),
          ),
        ),
      ),
      h(
        "tbody",
        {},
        seats.sort((a, b) => b.score - a.score).map((seat) => result(seat, view)),
      ),
    ),
    commandButton(view, "again", MAIN),
  );
}

function result({ name, place, score }, view) {
  // A name may be anything, "constructor" included.
  const lookUp = (record) => (Object.hasOwn(record, name) ? record[name] : null);
  const own = lookUp(view.result?.times ?? {});
  return h(
    "tr",
    { "data-place": place },
    h(
      "th",
      { scope: "row" },
      h("span.who", {}, mascot(place), h("span.name", { dir: "auto" }, name)),
    ),
    h("td", {}, h("b", {}, score)),
    h("td", {}, own ? seconds(own.fastest) : "-"),
    h("td", {}, own ? seconds(own.usual) : "-"),
    h("td", {}, lookUp(view.party.match?.wins ?? view.tally) ?? 0),
  );
}

export function menuBoard({ player, title, items, current }, phrases) {
  const entry = (item, index) =>
    h(
      "li",
      { "aria-current": index === current && "true" },
      button(item, () => send("choose", { item })),
    );
  return h(
    "section.menu.panel",
    { "data-long": items.some((item) => item.length > 18), "data-many": items.length > 12 },
    h("h2.name", {}, player && title === "Menu." ? `Menu for ${player}` : title.replace(/\.$/, "")),
    h("ol", {}, items.map(entry)),
    h(
      "p.hint",
      {},
      player
        ? "Make your sound, or press your switch, to choose."
        : `Say “${phrases.choose}”, or press Enter, to choose.`,
    ),
  );
}

export function lessonBoard({ player, call, why, step, steps }) {
  return h(
    "section.lesson.panel",
    {},
    h("h2", {}, steps ? `Practice ${step} of ${steps}` : "Something new"),
    h("p.name", { dir: "auto" }, player || "Everybody"),
    h("p.why", {}, why),
    h("strong", { "data-long": call?.length > 8 }, call ? `${call}!` : "Shh!"),
  );
}

export function warmUpBoard({ player, why, step, steps, again, heard }) {
  const animals = Array.from({ length: steps }, (_, at) =>
    h("span", { "data-now": at + 1 === step }, heard[at] && icon("right")),
  );
  return h(
    "section.lesson.warm-up.panel",
    {},
    h("h2", {}, "Warm-up"),
    h("div.steps", { role: "img", "aria-label": `Call ${step} of ${steps}` }, animals),
    h("p.name", { dir: "auto" }, player),
    h("strong", {}, again.length ? "Once more!" : why),
  );
}

export function questionBoard({ view, phrases }) {
  const { title, notes, commands } = view.question;
  const yes = commands.includes("save") ? "save" : "choose";
  return h(
    "section.paused.question.panel",
    {},
    picture("pig"),
    h("h2", { "data-long": title.length > 50 }, title),
    notes.map((note) => h("p", {}, note)),
    h("div.buttons", {}, answers(view.question)),
    view.by_voice &&
      h("p.hint", {}, `For yes, say “${phrases[yes]}”. For no, say “${phrases.resume}”.`),
  );
}

/** A whole screen with one thing to say. */
export function signScreen(animal, title, text = "") {
  return h(
    "div.sign",
    { "data-key": title },
    picture("title", "Voice Oink"),
    h("section.panel", {}, picture(animal), h("h1", {}, title), h("p", {}, text)),
  );
}
