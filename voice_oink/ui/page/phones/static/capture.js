// On the audio thread: hands the microphone's sound to the page in 16 bits, a piece at a time.

// Shorter pieces reach the table sooner, and cost it more.
const PIECE_SECONDS = 0.048;
const QUANTUM = 128;

class Capture extends AudioWorkletProcessor {
  piece = new Int16Array(Math.round((sampleRate * PIECE_SECONDS) / QUANTUM) * QUANTUM);
  filled = 0;

  process([[sound]]) {
    // With no input for a moment, time still passes.
    for (const sample of sound ?? new Float32Array(QUANTUM)) {
      this.piece[this.filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
      if (this.filled === this.piece.length) {
        this.port.postMessage(this.piece);
        this.filled = 0;
      }
    }
    return true;
  }
}

registerProcessor("capture", Capture);
