// Plays a recording from any moment, fetching it a few seconds at a time.

import { Speaker } from "./speaker.js";
import { LINEAR, RATE } from "./ulaw.js";

const PIECE_S = 10;

export class Player {
  sides = [0, 1]; // the caller and the agent
  #audio;
  #speaker = null;
  #queuedTo = 0;

  constructor(audio) {
    this.#audio = audio;
  }

  get playing() {
    return Boolean(this.#speaker);
  }

  /** In ms, while playing. */
  get position() {
    return this.#queuedTo - 1000 * this.#speaker.queued;
  }

  /** Returns when the recording ends, or playing is stopped or started again. */
  async play(from) {
    this.stop();
    const speaker = (this.#speaker = new Speaker());
    let [second, skip] = [Math.floor(from / 1000), Math.floor(((from % 1000) * RATE) / 1000)];
    let earlier = null;
    this.#queuedTo = from;
    try {
      for (let whole = true; whole; second += PIECE_S, skip = 0) {
        const stereo = await this.#audio(second, PIECE_S);
        if (this.#speaker !== speaker) return;
        whole = stereo.length === 2 * RATE * PIECE_S;
        const mix = (_, at) => this.sides.reduce((sum, side) => sum + LINEAR[stereo[2 * (skip + at) + side]], 0);
        const pcm = Float32Array.from({ length: Math.max(0, stereo.length / 2 - skip) }, mix);
        if (pcm.length) speaker.play(pcm);
        this.#queuedTo += (1000 * pcm.length) / RATE;
        const heard = new Promise((resolve) => speaker.mark(resolve));
        await (whole ? earlier : heard); // so that one piece is always queued behind the one that is playing
        earlier = heard;
        if (this.#speaker !== speaker) return;
      }
    } finally {
      if (this.#speaker === speaker) this.stop();
    }
  }

  stop() {
    this.#speaker?.clear();
    this.#speaker?.close();
    this.#speaker = null;
  }
}
