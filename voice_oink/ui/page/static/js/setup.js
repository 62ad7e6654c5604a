// The set-up screen: who plays, and at which microphone. Every change goes to the game and back.

import { icon, mascot, picture } from "./art.js";
import { menuBoard } from "./boards.js";
import { send } from "./connection.js";
import { button, meter, nameField, warning } from "./controls.js";
import { deckEditor, decksDialog } from "./decks.js";
import { h } from "./dom.js";
import { moments, notices, openDialog } from "./moments.js";
import { faceDialog, keysDialog, moreDialog, playerDialog, rulesDialog } from "./options.js";
import { phoneAdvice, phoneDialog, phoneInvitation, phoneState, phonesAreIn } from "./phones.js";
import { progressDialog } from "./progress.js";
import { claimDialog, questionDialog, teachDialog } from "./prompts.js";
import { restingDialog } from "./resting.js";
import { listed, sentence } from "./words.js";

const SPEEDS = [
  ["slow", "Slow"],
  ["medium", "Medium"],
  ["fast", "Fast"],
];
const STATES = {
  heard: ["right", "Heard you!"],
  "too quiet": ["warning", "Too quiet"],
  clipping: ["warning", "Too loud"],
  muted: ["warning", "No sound"],
};
const WORDLESS_TIP = "No words can be heard. Under Options, teach each player’s calls or give them keys.";
export function setupScreen(setup) {
  const { players } = setup.settings;
  return h(
    "div.setup",
    {},
    h(
      "header.bar",
      {},
      picture("title", "Voice Oink"),
      setup.together && h("p.badge", {}, setup.settings.gentle ? "A gentle game" : "All on one side"),
      setup.record && h("p.badge.recording", {}, "Games will be recorded"),
      h(
        "div.buttons",
        {},
        button("More", () => openDialog({ name: "more" }), { symbol: "setup" }),
        button("Quit", () => send("command", { command: "quit" }), { symbol: "quit" }),
      ),
    ),
    h("h1.banner", {}, "Who is playing?"),
    setup.menu && h("div.players", {}, menuBoard(setup.menu, setup.phrases)),
    !setup.menu && h(
      "ul.players",
      {},
      players.map((_, place) => playerCard(setup, place)),
      (setup.room || players.some(({ phone }) => phone)) &&
        h(
          "li.newcomer",
          {},
          phoneInvitation(),
          setup.room && [
            button("Add a player", () => send("add_player"), { symbol: "add" }),
            !setup.together && button("Add a bot", () => send("add_bot"), { symbol: "add", "data-key": "bot" }),
          ],
        ),
    ),
    h(
      "div.foot",
      {},
      h("section.advice", { "aria-label": "Advice", tabindex: 0 }, advice(setup)),
      button(sentence(setup.phrases.start), () => send("play"), {
        symbol: "start",
        class: "main huge",
        "aria-disabled": Boolean(setup.problem) && "true",
      }),
    ),
  );
}

export function setupDialog(setup) {
  const open = moments.get("dialog");
  const place = setup.settings.players.findIndex(({ id }) => id === open?.player);
  if (setup.menu) return null;
  if (setup.teaching) return teachDialog(setup.teaching);
  if (setup.question) return questionDialog(setup);
  if (setup.claim) return claimDialog(setup);
  if (setup.editing) return deckEditor(setup);
  if (open?.name === "decks") return decksDialog(setup);
  if (open?.name === "progress") return progressDialog(open);
  if (open?.name === "more") return moreDialog(setup);
  if (open?.name === "resting") return restingDialog(setup);
  if (open?.name === "keys") return keysDialog(setup);
  if (open?.name === "phones") return phoneDialog();
  if (open?.name === "rules") return rulesDialog(setup);
  return place >= 0 && (open.name === "face" ? faceDialog : playerDialog)(setup, place);
}

function playerCard(setup, place) {
  const player = setup.settings.players[place];
  const change = (changes) => send("change_player", { player: player.id, changes });
  const forWhom = (text) => ({ "aria-label": `${text}: ${player.name}` });
  const levels = setup.player_options.find(({ name }) => name === "level").choices;
  const alone = setup.settings.players.length === 1 && setup.seats[place].state;
  const said = moments.get(`said ${player.name}`);
  return h(
    "li.player",
    { "data-place": place },
    h("span.mascot", {}, mascot(place)),
    said &&
      h("span.bubble", { "data-key": said.text, "data-unclear": !said.understood }, said.text),
    h(
      "div.panel",
      {},
      nameField(["Name", h("span.unseen", {}, ` of player ${place + 1}`)], player.name, (name) => change({ name })),
      player.bot
        ? oneOf(`Speed of ${player.name}`, SPEEDS, player.bot, (bot) => change({ bot }))
        : [oneOf(`Level of ${player.name}`, levels, player.level, (level) => change({ level })), hearing(setup, place)],
      h(
        "div.actions",
        {},
        !player.bot &&
          !player.phone &&
          setup.inputs.length > (alone ? 1 : 0) &&
          button("Find my mic", () => send("claim", { player: player.id }), {
            symbol: "microphone",
            class: "wide",
            ...forWhom("Find my mic"),
          }),
        !player.bot &&
          button("Options", () => openDialog({ name: "player", player: player.id }), forWhom("Options")),
        button("Remove", () => send("remove", { player: player.id }), forWhom("Remove")),
      ),
    ),
  );
}

function oneOf(label, choices, present, choose) {
  return h(
    "div.one-of",
    { role: "group", "aria-label": label },
    choices.map(([value, text]) =>
      button(text, () => choose(value), { "data-key": value, "aria-pressed": String(value === present) }),
    ),
  );
}

function hearing({ seats, inputs, settings, hears_words, deck }, place) {
  const { input, state, keys } = seats[place];
  const { phone } = settings.players[place];
  const waiting = ["microphone", hears_words ? `Say “${deck.main_call}”` : "Make a sound"];
  const [symbol, text] = phoneState(phone) ?? { ...STATES, waiting }[state] ?? [];
  return h(
    "div.hearing",
    {},
    text && h("p.state", { "data-state": phoneState(phone) ? "muted" : state }, icon(symbol), text),
    state && meter(settings.players[place].name),
    h("p.how", {}, phone ? "Phone" : (inputs[input]?.label ?? "No microphone")),
    !phone &&
      !state &&
      keys.length > 0 &&
      h(
        "p.keys",
        {},
        keys.map((key) => h("kbd", {}, key)),
      ),
  );
}

function advice({ settings, problem, warnings, inputs, hears_words, phrases, ...setup }) {
  const sharing = setup.sharing.length > 0 && !setup.together;
  const { players } = settings;
  const onlyPhones = phonesAreIn() && players.every(({ bot, phone, channel }) => bot || phone || !channel);
  const no_microphone = !onlyPhones && setup.no_microphone;
  const gathering = phonesAreIn() && players.length < 2;
  const notes = [...notices(), !sharing && !gathering && problem, ...warnings].filter(
    (note) => note && note !== no_microphone,
  );
  const usualTip =
    inputs.length > 1 && !setup.together
      ? "Each player: press “Find my mic”, then shout into your microphone."
      : `Say “${setup.deck.main_call}” to see that you are heard. Then say “${phrases.start}”, or “${phrases.help}”.`;
  const tip = setup.caption || (hears_words ? usualTip : WORDLESS_TIP);
  return [
    no_microphone &&
      h(
        "div.offer.panel",
        {},
        h("p", {}, no_microphone),
        h(
          "div.buttons",
          {},
          button("Look again", () => send("look_again")),
          button("Play with keys today", () => send("keys_for_all")),
          button("Watch the demo", () => send("demo")),
        ),
      ),
    sharing &&
      h(
        "div.offer.panel",
        {},
        h("p.name", {}, `Find a mic each, or choose how to share one: ${listed(setup.sharing)}`),
        h(
          "div.buttons",
          {},
          setup.ways.map((way) => button(way, () => send("share", { way }))),
        ),
      ),
    [...new Set(notes)].map(warning),
    phoneAdvice() || (!no_microphone && !sharing && !notes.length && h("p.tip.panel", {}, tip)),
  ];
}
