// Sends the table this phone's sound, numbered by sample, and its presses: one post at a time.

const LONGEST_ANSWER_MS = 2500;
const RETRY_MS = 300;
// Between posts when there is no sound to send. The table's verdicts wait for them.
const BEAT_MS = 60;
const SOONEST_MS = 25;
const AWAY_BEAT_MS = 500;
// Sound that is older is too late for the table, which takes a second at most in one post.
const LONGEST_BACKLOG = 0.9;
const MOST_PRESSES = 8;
// Seconds. A count of samples that stays so far behind the timer, for so long, has stood still.
// A page that was only busy catches up at once.
const LOST_COUNT = 0.06;
const STAYS_BEHIND = 0.3;
const MOST_DRIFT = 500e-6;
// Seconds of sound that may be left out before it is timed afresh.
const LONGEST_SKIP = 3;

const seconds = () => performance.now() / 1000;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Refusal extends Error {
  constructor(status, text) {
    super(text);
    this.status = status;
  }
}

let quickestTrip = Infinity;

/** The table's answer. It throws a `Refusal` for a no, and anything else for no answer. */
export async function ask(path, { token = "", ...options } = {}) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), LONGEST_ANSWER_MS);
  const began = seconds();
  try {
    const headers = { Authorization: `Bearer ${token}` };
    const response = await fetch(path, { ...options, headers, signal: giveUp.signal });
    quickestTrip = Math.min(quickestTrip, seconds() - began);
    const text = await response.text();
    if (!response.ok) throw new Refusal(response.status, text);
    return text && JSON.parse(text);
  } finally {
    clearTimeout(timer);
  }
}

export class Uplink {
  #run = 0;
  #rate = 16000;
  #pieces = [];
  #start = 0;
  #end = 0;
  #presses = [];
  #origin = Infinity;
  #behindSince = Infinity;
  #wake = () => {};

  constructor(token) {
    this.token = token;
  }

  /** All is timed afresh: the phone has slept, or its microphone has stood still. */
  restart() {
    this.#run += 1;
    [this.#pieces, this.#presses, this.#start, this.#end] = [[], [], 0, 0];
    this.#origin = this.#behindSince = Infinity;
  }

  hear(piece, rate) {
    const now = seconds();
    const origin = now - (this.#end + piece.length) / rate;
    this.#origin = Math.min(this.#origin + (MOST_DRIFT * piece.length) / rate, origin);
    const inStep = origin - this.#origin < LOST_COUNT;
    this.#behindSince = inStep ? Infinity : Math.min(this.#behindSince, now);
    const skipped = (this.#end - this.#start) / rate;
    const stoodStill = now - this.#behindSince > STAYS_BEHIND;
    if (rate !== this.#rate || stoodStill || skipped > LONGEST_SKIP) this.restart();
    this.#rate = rate;
    this.#pieces.push(piece);
    this.#end += piece.length;
    if (this.#pieces.length * piece.length > LONGEST_BACKLOG * rate) this.#pieces.shift();
    this.#wake();
  }

  /** `event` is the touch or the key, which knows when it happened. */
  press(key, event) {
    if (this.#presses.length < MOST_PRESSES) this.#presses.push([key, event.timeStamp / 1000]);
    this.#wake();
  }

  /** Wait for something to send, and return the screen that the table answers with. */
  async post({ away, listening }) {
    const beat = away ? AWAY_BEAT_MS : listening ? 2 * BEAT_MS : BEAT_MS;
    const woken = new Promise((resolve) => (this.#wake = resolve));
    const waiting = this.#pieces.length || this.#presses.length;
    if (!waiting) await Promise.race([woken, pause(beat)]);
    const [run, end, presses] = [this.#run, this.#end, this.#presses.length];
    const soonest = pause(SOONEST_MS);
    try {
      const screen = await this.#send(away);
      if (run === this.#run) this.#forget(end, presses);
      await soonest;
      return screen;
    } catch (error) {
      if (error instanceof Refusal) this.restart();
      await pause(RETRY_MS);
      throw error;
    }
  }

  #send(away) {
    const sound = new Int16Array(this.#pieces.length * (this.#pieces[0]?.length ?? 0));
    this.#pieces.forEach((piece, at) => sound.set(piece, at * piece.length));
    const query = new URLSearchParams([
      ["run", this.#run],
      ["sent", seconds().toFixed(4)],
      ["trip", quickestTrip.toFixed(4)],
      ["rate", this.#rate],
      ["start", this.#end - sound.length],
      ...this.#presses.map(([key, at]) => ["press", `${key}@${at.toFixed(4)}`]),
      ...(away ? [["away", ""]] : []),
    ]);
    return ask(`/post?${query}`, { method: "POST", body: sound, token: this.token });
  }

  #forget(end, presses) {
    const unsent = (this.#end - end) / (this.#pieces[0]?.length ?? 1);
    this.#pieces = unsent ? this.#pieces.slice(-unsent) : [];
    this.#presses.splice(0, presses);
    this.#start = end;
  }
}
