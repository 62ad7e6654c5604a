// Choosing a deck, and making one: drop in a photo, type the name, say the call twice.

import { art } from "./art.js";
import { send } from "./connection.js";
import { button, choice, dialog, done, nameField, tick, warning } from "./controls.js";
import { h } from "./dom.js";
import { closeDialog, notices, showNotice } from "./moments.js";

const LANGUAGE_NAMES = new Intl.DisplayNames("en", { type: "language" });
const LANGUAGES = "en ar da nl fi fr de el it pl pt ro ru es sv tr uk".split(" ");
const NEW_CARD = 1000;

export function decksDialog({ decks, deck }) {
  const row = ([name, own]) => {
    const act = (label, action) => button(label, () => send(action, { name }), { "aria-label": `${label}: ${name}` });
    return h(
      "li",
      { "data-key": name },
      h("span.name", { dir: "auto" }, name),
      name === deck.name ? h("b.badge", {}, "In play") : act("Play with it", "choose_deck"),
      act(own ? "Change" : "Copy", "open_deck"),
    );
  };
  return dialog(
    "decks",
    "Decks",
    done(closeDialog),
    h("ul.resting.decks", {}, Object.entries(decks).map(row)),
    h("div.buttons", {}, button("Make a deck", () => send("new_deck"), { symbol: "add" })),
    notices().map(warning),
  );
}

export function deckEditor({ editing, known_calls, warnings, most_kinds }) {
  const { name, language, kinds } = editing;
  const languages = LANGUAGES.map((code) => [code, LANGUAGE_NAMES.of(code)]);
  const [first, ...more] = [...notices().reverse(), ...warnings];
  // A photo that misses its place would otherwise be opened in place of the game.
  const ondrop = (event) => {
    if (event.target.matches("input[type=file]")) return;
    event.preventDefault();
    upload(NEW_CARD, event.dataTransfer.files);
  };
  return dialog(
    "deck",
    "Your deck",
    done(() => send("close_deck")),
    h(
      "div.deck",
      { ondrop, ondragover: (event) => event.preventDefault() },
      h(
        "div.about",
        {},
        nameField("The deck's name", name, (name) => send("name_deck", { name })),
        choice("Its language", language, languages, (language) => send("deck_language", { language })),
        kinds.length < most_kinds && photoField(NEW_CARD, "add-photo", "Add a card: drop in a photo, or click"),
        button("Delete the deck…", () => send("delete_deck")),
      ),
      h("ul.kinds", {}, kinds.map((kind, card) => kindRow(kind, card, known_calls.includes(kind.call)))),
      h("p.hint", {}, "A deck needs two cards. The pig's call is due whenever it is on top, and for sums."),
    ),
    first && warning(more.length ? `${first} (And ${more.length} more.)` : first),
  );
}

function kindRow({ name, call, picture, pig, takes }, card, isKnown) {
  const ask = (action, details = {}) => send(action, { card, ...details });
  const forIt = (label) => [label, h("span.unseen", {}, ` of card ${card + 1}`)];
  const heard = takes.length ? "taught" : isKnown ? "known" : "not taught";
  return h(
    "li",
    {},
    photoField(card, "", art(picture), h("span.unseen", {}, `Another photo for ${name}`)),
    nameField(forIt("Name"), name, (name) => ask("name_card", { name })),
    nameField(forIt(`Call (${heard})`), call, (call) => ask("set_call", { call })),
    button("Say it", () => ask("teach_card"), {
      symbol: "microphone",
      class: heard === "not taught" && "main",
      "aria-label": `Say it: ${call}`,
    }),
    tick("Pig", pig, (pig) => ask("set_pig", { pig })),
    button("", () => ask("remove_card"), { symbol: "wrong", "aria-label": `Remove ${name}` }),
  );
}

/** The field lies unseen over all of it, and so takes a click, a key and a dropped file alike. */
function photoField(card, look, ...content) {
  const onchange = ({ target }) => upload(card, target.files);
  const field = { type: "file", accept: "image/*", value: "", multiple: card === NEW_CARD, onchange };
  return h("label.photo", { class: look }, content, h("input", field));
}

async function upload(card, files) {
  for (const body of [...files]) {
    const name = body.name.replace(/\.[^.]*$/, "").replaceAll("_", " ");
    const address = `picture?${new URLSearchParams({ card, name })}`;
    // Under the page's own policy, some browsers don't name the origin that the game asks for.
    const answer = await fetch(address, { method: "POST", body, referrerPolicy: "same-origin" }).catch(() => null);
    if (!answer?.ok) showNotice(`${body.name}: ${(await answer?.text()) ?? "It can't be read, or is too large."}`);
  }
}
