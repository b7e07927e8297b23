// Turns the microphone, at the device's own rate, into 20 ms frames at 8 kHz.

const RATE = 8000;
const FRAME = 160;
const CUTOFF_HZ = 3600;
const STEP = sampleRate / RATE;
const REACH = Math.ceil(16 * STEP); // the low-pass filter looks 2 ms each way

// A windowed sinc.
const TAPS = Float32Array.from({ length: 2 * REACH + 1 }, (_, index) => {
  const x = Math.PI * (index - REACH);
  const band = (2 * CUTOFF_HZ) / sampleRate;
  return (x ? Math.sin(band * x) / x : band) * (0.54 + 0.46 * Math.cos(x / REACH));
});

registerProcessor(
  "telephone",
  class extends AudioWorkletProcessor {
    input = new Float32Array(TAPS.length + 4096);
    length = 0;
    at = 0; // where the next output sample falls in `input`, which may be between two samples
    frame = [];

    filtered(start) {
      let sum = 0;
      for (let index = 0; index < TAPS.length; index++) sum += TAPS[index] * this.input[start + index];
      return sum;
    }

    process([[block]]) {
      if (!block) return true;
      this.input.set(block, this.length);
      this.length += block.length;
      for (; this.at + TAPS.length + 1 <= this.length; this.at += STEP) {
        const [whole, part] = [Math.floor(this.at), this.at % 1];
        this.frame.push(this.filtered(whole) * (1 - part) + (part && this.filtered(whole + 1) * part));
        if (this.frame.length === FRAME) this.port.postMessage(Float32Array.from(this.frame.splice(0)));
      }
      const used = Math.floor(this.at);
      this.input.copyWithin(0, used, this.length);
      this.length -= used;
      this.at -= used;
      return true;
    }
  },
);
