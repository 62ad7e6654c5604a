// A phone at the table: it joins, listens while it is in view, and finds its way back by itself.

import { patch } from "./dom.js";
import { Microphone } from "./microphone.js";
import { endScreen, joinScreen, playScreen } from "./screens.js";
import { Refusal, Uplink, ask } from "./uplink.js";

// With no table for this long the evening may have ended, so the microphone is given back.
const GIVE_UP_MS = 8000;
const LEVEL_RANGE_DB = 60;
const NO_SEAT = 403;
const OVER = 410;
const NO_TABLE = "The table can't be reached. Is this phone on the same Wi-Fi as the laptop?";
const NOT_ALLOWED =
  "The microphone wasn't allowed. Allow it in the browser's settings, or play with buttons.";
const NO_MICROPHONE =
  "The microphone can't be used. End any call, open this page in Safari or Chrome, or play with buttons.";

const main = document.querySelector("main");
const microphone = new Microphone(hear);
const form = { name: recall("localStorage").name ?? "", chosen: null, seats: [], problem: "" };
let seat = null;
let over = false;
let awake = null;

const act = {
  type: (name) => change(form, { name }),
  choose: (chosen) => change(form, { chosen }),
  join: () => join(),
  joinAs(name) {
    Object.assign(form, { name, chosen: null });
    join();
  },
  listen: () => microphone.open().catch(() => {}),
  press(key, event) {
    seat.uplink.press(key, event);
    navigator.vibrate?.(20);
  },
  leave() {
    ask("/leave", { method: "POST", token: seat.uplink.token }).catch(() => {}).then(findSeats);
    standUp("");
  },
};

// A browser may be set to keep nothing, and then throws.
function recall(storage) {
  try {
    return JSON.parse(window[storage].getItem("seat")) ?? {};
  } catch {
    return {};
  }
}

function keep(storage, what) {
  try {
    window[storage].setItem("seat", JSON.stringify(what));
  } catch {}
}

function change(state, values) {
  const before = JSON.stringify(state);
  if (JSON.stringify(Object.assign(state, values)) !== before) draw();
}

function ownSeat() {
  return form.seats.find(({ name }) => name.toLowerCase() === form.name.trim().toLowerCase());
}

function draw() {
  const style = form.chosen ?? ownSeat()?.style ?? "none";
  const focused = document.activeElement;
  if (over) patch(main, [endScreen()]);
  else patch(main, [seat ? playScreen(seat, act) : joinScreen({ ...form, style }, act)]);
  if (!focused.isConnected) main.focus();
}

async function findSeats() {
  change(form, { seats: await ask("seats").catch(() => []) });
}

/** `returning` is what this tab kept of its seat before it was reloaded. */
async function join(returning) {
  if (form.busy) return;
  change(form, { busy: true });
  const aloud = form.chosen ? ["none", "slap"].includes(form.chosen) : (ownSeat()?.listens ?? true);
  let problem = NO_MICROPHONE;
  try {
    if (aloud && !returning) await microphone.open();
    problem = NO_TABLE;
    const body = JSON.stringify({ name: form.name, style: form.chosen });
    const { token } = returning ?? recall("localStorage");
    sitDown(await ask("join", { method: "POST", body, token }));
    problem = "";
  } catch (error) {
    microphone.close();
    if (error instanceof Refusal) problem = error.message;
    if (error.name === "NotAllowedError") problem = NOT_ALLOWED;
  }
  change(form, { busy: false, problem });
}

async function sitDown({ token, ...screen }) {
  const mine = (seat = { uplink: new Uplink(token), screen, reachable: true });
  let [answered, kept] = [performance.now(), null];
  stayAwake();
  draw();
  while (seat === mine) {
    const { name, listens } = mine.screen;
    if (name !== kept) {
      const own = { name: (kept = name), token, path: location.pathname };
      ["localStorage", "sessionStorage"].forEach((storage) => keep(storage, own));
    }
    const wanted = listens && performance.now() - answered < GIVE_UP_MS;
    if (!wanted) microphone.close();
    else if (!document.hidden) microphone.keepOpen();
    const listening = wanted && microphone.isListening && !document.hidden;
    if (listening !== mine.listening) mine.uplink.restart();
    change(mine, { listening, needsTap: wanted && !listening, filtered: microphone.isFiltered });
    try {
      const away = document.hidden || (listens && !listening);
      change(mine, { screen: await mine.uplink.post({ away, listening }), reachable: true });
      answered = performance.now();
    } catch (error) {
      if (seat !== mine) return;
      over = error.status === OVER;
      if (over || error.status === NO_SEAT) standUp(error.message);
      else change(mine, { reachable: error instanceof Refusal });
    }
  }
}

function standUp(problem) {
  Object.assign(form, { name: seat.screen.name, problem });
  seat = null;
  keep("sessionStorage", {});
  microphone.close();
  awake?.then((lock) => lock?.release());
  draw();
}

function hear(piece) {
  if (!seat?.listening || document.hidden) return;
  seat.uplink.hear(piece, microphone.rate);
  const peak = piece.reduce((most, sample) => Math.max(most, Math.abs(sample)), 1);
  const level = Math.max(0, 1 + (20 * Math.log10(peak / 32768)) / LEVEL_RANGE_DB);
  main.querySelector(".level i")?.style.setProperty("scale", `${level.toFixed(2)} 1`);
}

function stayAwake() {
  // A phone that is saving its battery refuses, and then only goes away and comes back more often.
  if (seat && !document.hidden) awake = navigator.wakeLock?.request("screen").catch(() => {});
}

document.addEventListener("visibilitychange", () => {
  seat?.uplink.restart(); // Its timer may have stood still.
  stayAwake();
});

// A switch that is paired with the phone sends one of these.
addEventListener("keydown", (event) => {
  const buttons = seat?.screen.buttons ?? [];
  const plain = [" ", "Enter"].includes(event.key) && !event.target.closest("button");
  if (plain && !event.repeat && buttons.length === 1) act.press(buttons[0].key, event);
});

draw();
const before = recall("sessionStorage");
if (before.path === location.pathname) {
  form.name = before.name;
  await join(before);
}
if (!seat) findSeats();
