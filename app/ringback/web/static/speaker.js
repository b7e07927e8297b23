// A playback queue with marks, like the one in a telephone exchange.

import { RATE } from "./ulaw.js";

const HEAD_START_S = 0.03; // or the first samples would be due before the audio thread had them

export class Speaker {
  #context;
  #output;
  #end = 0;
  #sources = new Set();
  #marks = [];

  /** Make it during a click or a key press, or the browser keeps it silent. */
  constructor(context = new AudioContext({ sampleRate: RATE })) {
    this.#context = context;
    this.#output = new AnalyserNode(context, { fftSize: 256 });
    this.#output.connect(context.destination);
  }

  /** Seconds of queued audio that have yet to be heard. */
  get queued() {
    return Math.max(0, this.#end + this.#latency - this.#context.currentTime);
  }

  get level() {
    const pcm = new Float32Array(this.#output.fftSize);
    this.#output.getFloatTimeDomainData(pcm);
    return Math.max(...pcm);
  }

  play(pcm) {
    const now = this.#context.currentTime;
    const start = this.#end > now ? this.#end : now + HEAD_START_S;
    this.#end = start + pcm.length / RATE;
    this.#sound(pcm, start);
  }

  /** At once, over whatever is playing. */
  mix(pcm) {
    this.#sound(pcm, 0);
  }

  /** Calls `reached` once everything queued so far has been heard or cleared, after all earlier marks. */
  mark(reached) {
    const mark = { reached };
    this.#marks.push(mark);
    // A silent sample keeps time by the audio clock, which a background tab doesn't slow as it does timers.
    this.#sound(new Float32Array(1), this.#end + this.#latency).addEventListener("ended", () => {
      for (const due of this.#marks.splice(0, this.#marks.indexOf(mark) + 1)) due.reached();
    });
  }

  clear() {
    for (const source of this.#sources) source.stop();
    this.#sources.clear();
    this.#end = 0;
    for (const mark of this.#marks.splice(0)) mark.reached();
  }

  close() {
    this.#marks = [];
    this.#context.close();
  }

  get #latency() {
    return this.#context.outputLatency || 0;
  }

  #sound(pcm, at) {
    const buffer = new AudioBuffer({ length: pcm.length, sampleRate: RATE });
    buffer.copyToChannel(pcm, 0);
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.addEventListener("ended", () => this.#sources.delete(source));
    source.connect(this.#output);
    source.start(Math.round(at * RATE) / RATE);
    this.#sources.add(source);
    return source;
  }
}
