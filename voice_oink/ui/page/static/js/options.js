// Set-up's sheets of options, for the table and for one player. The game declares the options.

import { picture, portrait } from "./art.js";
import { send } from "./connection.js";
import { button, choice, dialog, done, group, tick, warning } from "./controls.js";
import { h } from "./dom.js";
import { closeDialog, notices, openDialog } from "./moments.js";
import { progressButton } from "./progress.js";
import { deleteButton, restingButton } from "./resting.js";
import { listed, sentence } from "./words.js";

const KEYS = [..."abcdefghijklmnopqrstuvwxyz1234567890-+=#*?!,./;", "space", "enter"];

const playersKeys = ({ seats }) => seats.flatMap(({ keys }) => keys);

/** A tick for an option that is on or off, and a list for any other. */
function optionField({ name, title, choices, hidden_at }, values, change) {
  if (hidden_at.includes(values[name] ?? null)) return null;
  const set = (value) => change({ [name]: value });
  const onOff = choices.length === 2 && choices[0][1] === "On";
  return onOff ? tick(title, values[name], set) : choice(title, values[name], choices, set);
}

/** Only keys that are free are offered. */
function keyChoice(label, present, taken, choose) {
  const free = KEYS.filter((key) => key === present || !taken.includes(key));
  return choice(label, present, free.map((key) => [key, key]), choose);
}

export function moreDialog(setup) {
  const { settings, table_options, deck, dealt } = setup;
  const change = (changes) => send("change_rules", { changes });
  const options = table_options.filter(({ section }) => section === "The game");
  const animal = ({ name, plural }) => {
    const others = dealt.filter((one) => one !== name);
    const set = (on) => change({ animals: on ? [...others, name] : others });
    return h("li", {}, portrait(name), tick(sentence(plural || name), dealt.includes(name), set));
  };
  const addBot = () => {
    send("add_bot");
    closeDialog();
  };
  return dialog(
    "more",
    "More",
    done(closeDialog),
    h(
      "div.more",
      {},
      group("The game", options.map((one) => optionField(one, settings, change))),
      group(sentence(`${deck.noun}s`), h("ul.animals", {}, deck.kinds.map(animal))),
      h(
        "div.buttons",
        {},
        setup.together && setup.bots_may_play && setup.room && button("Race a bot", addBot, { symbol: "add" }),
        button("Decks", () => openDialog({ name: "decks" }), { symbol: "cards" }),
        restingButton(setup),
        button("Watch a demo", () => send("demo"), { symbol: "start" }),
        button("Rules and options", () => openDialog({ name: "rules" }), { symbol: "setup" }),
      ),
    ),
    notices().map(warning),
  );
}

export function rulesDialog({ settings, table_options, voices, has_records, record, problem }) {
  const values = { ...settings, ...settings.rules };
  const withVoices = (option) =>
    option.name === "voice"
      ? { ...option, choices: [...option.choices, ...voices.map((one) => [one, one])] }
      : option;
  const fields = (section) =>
    table_options
      .filter((option) => option.section === section)
      .map((option) => optionField(withVoices(option), values, (changes) => send("change_rules", { changes })));
  return dialog(
    "rules",
    "Rules and options",
    done(closeDialog),
    h(
      "div.columns",
      {},
      group("Rules", fields("Rules")),
      group("Pace", fields("Pace"), button("Change the keys", () => openDialog({ name: "keys" }))),
      group("Sounds", fields("Sounds")),
      group("Party", fields("Party"), has_records && button("Clear the records", () => send("clear_records"))),
    ),
    h(
      "div.recording-choice",
      {},
      tick("Record the games", record, (on) => send("record", { on })),
      h("p.hint", {}, "A recording holds every voice in the room. It stays on this computer, and is off again next time."),
    ),
    problem && warning(problem),
  );
}

export function keysDialog(setup) {
  const { command_keys, command_names, settings } = setup;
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
      Object.entries(command_keys).map(([command, key]) =>
        keyChoice(command_names[command], key, taken, set(command)),
      ),
    ),
  );
}

export function playerDialog(setup, place) {
  const player = setup.settings.players[place];
  const seat = setup.seats[place];
  const ask = (action, details = {}) => send(action, { player: player.id, ...details });
  const change = (changes) => ask("change_player", { changes });
  const fields = (section) =>
    setup.player_options
      .filter((option) => option.section === section && !["face", "level"].includes(option.name))
      .map((option) => optionField(option, { ...player, one_sound: seat.one_sound }, change));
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
  const styles = setup.key_styles.filter(
    ([style]) => heard || !["none", "slap"].includes(style) || style === seat.key_style,
  );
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
        seat.state && fields("Voice"),
      ),
      group("Teach the game", teaching(seat, setup.courses, ask)),
      group(
        "Keys",
        choice("I play with", seat.key_style, styles, (style) => ask("choose_keys", { style })),
        keyFields(player, change, playersKeys(setup)),
      ),
      group(
        "At the table",
        fields("Seat"),
        button("My face", () => openDialog({ name: "face", player: player.id })),
        progressButton(player),
        deleteButton(player),
      ),
    ),
    setup.problem && warning(setup.problem),
  );
}

export function faceDialog({ settings, faces, player_options }, place) {
  const animals = player_options.find(({ name }) => name === "face").choices.flatMap(([face]) => face ?? []);
  const { id, name } = settings.players[place];
  const face = (animal) =>
    h(
      "button.face",
      {
        type: "button",
        "data-key": animal,
        "aria-pressed": String(faces[place] === animal),
        onclick: () => send("change_player", { player: id, changes: { face: animal } }),
      },
      picture(animal),
      h("span", {}, animal),
    );
  return dialog(
    "face",
    `A face for ${name}`,
    done(() => openDialog({ name: "player", player: id })),
    h("div.face-choices", {}, animals.map(face)),
  );
}

function teaching({ state, sounds }, courses, ask) {
  if (!state) return h("p.hint", {}, "This needs a microphone.");
  const learnt = sounds.length > 0;
  return [
    courses.map((course) => button(course, () => ask("teach", { course }))),
    h(
      "p.hint",
      {},
      learnt ? `Learnt: ${listed(sounds)}.` : "Each sound is made twice. Your voice stays on this computer.",
    ),
    learnt && button("Forget my voice", () => ask("forget")),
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
