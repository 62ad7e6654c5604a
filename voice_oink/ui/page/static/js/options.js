// Set-up's two sheets of options: one for a player, and one for the table.

import { send } from "./connection.js";
import { button, choice, dialog, done, group, tick, warning } from "./controls.js";
import { h } from "./dom.js";
import { closeDialog, openDialog } from "./moments.js";
import { deleteButton } from "./resting.js";
import { listed } from "./words.js";

const PENALTIES = [
  ["monkey", "The monkey, and sit-outs"],
  ["classic", "Just the monkey"],
  ["discard", "Lose a card"],
  ["none", "Nothing"],
];
const ONE_SOUND = [
  ["off", "The animals' calls"],
  ["enrolled", "One sound of my own"],
  ["any", "Any sound at all"],
];
const KEY_STYLES = [
  ["none", "No keys"],
  ["slap", "A slap key, then my voice"],
  ["calls", "A key for each call"],
  ["switch", "One switch"],
];
const KEYS = [..."abcdefghijklmnopqrstuvwxyz1234567890-+=#*?!,./;", "space", "enter"];
const COMMANDS = {
  pause: "Pause, start or carry on",
  next: "Next card",
  cards: "Say the cards",
  score: "Say the score",
  undo: "Undo",
  redo: "Redo",
  verdicts: "Show the verdicts",
  replay: "Slow replay",
  save: "Save the round",
  slower: "Go slower",
  faster: "Go faster",
  menu: "Open the menu",
  help: "Help",
  quit: "Quit, when paused",
};
const COURSES = {
  voice: "Learn my voice",
  calls: "Learn my own sounds",
  one_sound: "Learn my one sound",
  commands: "Learn my commands",
};

const playersKeys = ({ seats }) => seats.flatMap(({ keys }) => keys);

/** Only keys that are free are offered. */
function keyChoice(label, present, taken, choose) {
  const free = KEYS.filter((key) => key === present || !taken.includes(key));
  return choice(label, present, free.map((key) => [key, key]), choose);
}

const inSeconds = (...times) =>
  times.map((time) => [time, `${time} second${time === 1 ? "" : "s"}`]);

export function playerDialog(setup, place) {
  const player = setup.settings.players[place];
  const seat = setup.seats[place];
  const change = (changes) => send("change_player", { place, changes });
  const set = (name) => (value) => change({ [name]: value });
  const wired = setup.inputs.map(({ label }, index) => [index, label]);
  const microphones = [...wired, ["phone", "Their phone"], [null, "None"]];
  const plugIn = (index) =>
    change(
      index === "phone"
        ? { device: null, channel: 1, phone: player.phone ?? crypto.randomUUID() }
        : {
            device: setup.inputs[index]?.device ?? null,
            channel: setup.inputs[index]?.channel ?? null,
            phone: null,
          },
    );
  const heard = seat.state || setup.inputs.length > 0;
  const styles = KEY_STYLES.filter(([style]) => heard || !["none", "slap"].includes(style) || style === seat.key_style);
  return dialog(
    "player",
    `Options for ${player.name}`,
    done(closeDialog),
    h(
      "div.columns",
      {},
      group(
        "Voice",
        choice("Microphone", player.phone ? "phone" : seat.input, microphones, plugIn),
        seat.state && choice("I call with", seat.one_sound, ONE_SOUND, set("one_sound")),
        choice(
          "A call may last",
          player.call_length,
          [[null, "The usual time"], ...inSeconds(1, 1.5, 2, 3, 4, 6, 10)],
          set("call_length"),
        ),
        seat.state && tick("We are a team", player.team, set("team")),
      ),
      group("Teach the game", teaching(seat, place)),
      group(
        "Keys",
        choice("I play with", seat.key_style, styles, (style) =>
          send("choose_keys", { place, style }),
        ),
        keyFields(player, change, playersKeys(setup)),
      ),
      group(
        "Fair play",
        choice(
          "Others get a head start of",
          player.handicap,
          [[0, "Nothing"], ...inSeconds(0.3, 0.5, 1, 1.5, 2, 3, 5)],
          set("handicap"),
        ),
        choice(
          "A mistake costs",
          player.penalty,
          [[null, "The same as for all"], ...PENALTIES],
          set("penalty"),
        ),
        button("Face, name and monkey", () => openDialog({ name: "character", place })),
        deleteButton(player.name),
      ),
    ),
    setup.problem && warning(setup.problem),
  );
}

function teaching({ state, sounds }, place) {
  if (!state) return h("p.hint", {}, "This needs a microphone.");
  return [
    Object.entries(COURSES).map(([course, label]) =>
      button(label, () => send("teach", { place, course })),
    ),
    h(
      "p.hint",
      {},
      sounds.length
        ? `Learnt: ${listed(sounds)}.`
        : "Each sound is made twice. Your voice stays on this computer.",
    ),
    sounds.length > 0 &&
      button(
        "Forget my voice",
        () =>
          confirm("Delete all that the game has learnt of this voice?") &&
          send("forget", { place }),
      ),
  ];
}

function keyFields({ slap_key, switch_key, call_keys }, change, taken) {
  return [
    slap_key && keyChoice("Slap key", slap_key, taken, (key) => change({ slap_key: key })),
    switch_key && keyChoice("Switch key", switch_key, taken, (key) => change({ switch_key: key })),
    h(
      "div.call-keys",
      {},
      Object.entries(call_keys).map(([call, present]) =>
        keyChoice(call, present, taken, (key) => change({ call_keys: { ...call_keys, [call]: key } })),
      ),
    ),
  ];
}

export function keysDialog(setup) {
  const { command_keys, settings } = setup;
  const taken = [...Object.values(command_keys), ...playersKeys(setup)];
  const set = (command) => (key) =>
    send("change_rules", { changes: { command_keys: { ...settings.command_keys, [command]: key } } });
  return dialog(
    "keys",
    "Keys that run the game",
    done(() => openDialog({ name: "rules" })),
    h(
      "div.columns",
      {},
      Object.entries(COMMANDS).map(([command, label]) =>
        keyChoice(label, command_keys[command], taken, set(command)),
      ),
    ),
  );
}

export function rulesDialog({ settings: table, record, problem }) {
  const settings = { ...table, ...table.rules };
  const set = (name) => (value) => send("change_rules", { changes: { [name]: value } });
  const pick = (label, name, options) => choice(label, settings[name], options, set(name));
  const flag = (label, name) => tick(label, settings[name], set(name));
  const without = (label, name) => tick(label, !settings[name], (on) => set(name)(!on));
  return dialog(
    "rules",
    "Rules and options",
    done(closeDialog),
    h(
      "div.columns",
      {},
      group(
        "The game",
        pick("Length", "cards", [
          [null, settings.match ? "About two minutes" : "All the cards"],
          [48, "48 cards"],
          [24, "24 cards"],
          [12, "12 cards"],
        ]),
        pick("A mistake costs", "penalty", PENALTIES),
        without("No sums: pairs and pigs only", "sums"),
        without("No donkeys", "donkey"),
        flag("Practice round first", "practice"),
        button("Party and sound", () => openDialog({ name: "party" })),
      ),
      group(
        "Time",
        pick("Each card gets", "pace", inSeconds(1.5, 2, 3, 4, 5, 7, 10)),
        without("No clock: cards wait for a call or “next”", "clock"),
        flag("Even out fast and slow players", "auto_handicap"),
        flag("Players at one microphone take turns", "turns"),
      ),
      group(
        "Sight and hearing",
        flag("Show a card only after it is said", "listening"),
        flag("Say both top cards", "say_both"),
        without("No chimes", "chimes"),
        without("My screen reader does the talking", "speech"),
        pick("The spoken menu waits", "scan_seconds", inSeconds(1, 1.5, 2, 3, 5, 8)),
        button("Change the keys", () => openDialog({ name: "keys" })),
      ),
      group(
        "Recording",
        tick("Record the games", record, (on) => send("record", { on })),
        h(
          "p.hint",
          {},
          "A recording holds every voice in the room. It stays on this computer, and is off again next time.",
        ),
      ),
    ),
    problem && warning(problem),
  );
}
