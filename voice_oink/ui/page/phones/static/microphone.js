// The phone's microphone, as raw as the browser will give it.

// Wishes, because a browser that can't grant an `exact` one gives no microphone at all.
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const RETRY_MS = 2000;

export class Microphone {
  #context = null;
  #track = null;
  #opening = null;
  #nodes = [];
  #nextTry = 0;

  /** `hear` is given each piece of sound. */
  constructor(hear) {
    this.hear = hear;
  }

  get isOpen() {
    return this.#track?.readyState === "live";
  }

  /** False while a call or another app has it. */
  get isListening() {
    return this.isOpen && !this.#track.muted && this.#context.state === "running";
  }

  get rate() {
    return this.#context?.sampleRate;
  }

  /** Whether the browser treats the sound in spite of our wishes, which may hide the announcer. */
  get isFiltered() {
    return this.isOpen && Boolean(this.#track.getSettings().noiseSuppression);
  }

  /** Call it from a tap the first time: an iPhone starts no audio otherwise. */
  open() {
    this.#wake();
    if (this.isOpen) return Promise.resolve();
    return (this.#opening ??= this.#open().finally(() => (this.#opening = null)));
  }

  /** Take it back when a call has ended. Only somebody who has said no is not asked again. */
  keepOpen() {
    if (this.isOpen) this.#nextTry = 0;
    if (performance.now() < this.#nextTry) return;
    this.#nextTry = performance.now() + RETRY_MS;
    this.open().catch(({ name }) => name === "NotAllowedError" && (this.#nextTry = Infinity));
  }

  #wake() {
    if (this.#context?.state !== "running") this.#context?.resume().catch(() => {});
  }

  close() {
    this.#track?.stop();
    this.#context?.close();
    this.#nodes.forEach((node) => node.disconnect());
    [this.#track, this.#context, this.#nodes] = [null, null, []];
  }

  async #open() {
    this.close();
    const context = (this.#context = new AudioContext());
    try {
      const stream = await navigator.mediaDevices.getUserMedia({ audio: RAW });
      const [track] = stream.getAudioTracks();
      if (context !== this.#context) return track.stop(); // It was closed meanwhile.
      this.#track = track;
      await context.audioWorklet.addModule("capture.js");
      const mono = { channelCount: 1, channelCountMode: "explicit" };
      const capture = new AudioWorkletNode(context, "capture", mono);
      capture.port.onmessage = ({ data }) => context === this.#context && this.hear(data);
      this.#nodes = [context.createMediaStreamSource(stream), capture];
      // It plays only silence, but some browsers run nothing that doesn't lead to the speaker.
      this.#nodes[0].connect(capture).connect(context.destination);
      this.#wake();
    } catch (error) {
      this.close();
      throw error;
    }
  }
}
