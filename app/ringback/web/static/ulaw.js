// The line's audio: G.711 μ-law at 8 kHz.

export const RATE = 8000;
const BIAS = 132;

export const LINEAR = Float32Array.from({ length: 256 }, (_, code) => {
  const bits = ~code & 0xff;
  const magnitude = ((((bits & 0x0f) << 3) + BIAS) << ((bits >> 4) & 7)) - BIAS;
  return (bits & 0x80 ? -magnitude : magnitude) / 32768;
});

export const decode = (bytes) => Float32Array.from(bytes, (code) => LINEAR[code]);

export const encode = (pcm) =>
  Uint8Array.from(pcm, (sample) => {
    const biased = Math.min(Math.round(Math.abs(sample) * 32768) + BIAS, 32767);
    const segment = 24 - Math.clz32(biased);
    return ~((sample < 0 ? 0x80 : 0) | (segment << 4) | ((biased >> (segment + 3)) & 0x0f));
  });

export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
