// Draws a stretch of the tracks on a canvas.

import { clock } from "./dom.js";
import { PEAKS_PER_S } from "./tracks.js";
import { LINEAR } from "./ulaw.js";

export const LANES = [
  { key: "turns", name: "Turns", top: 24, height: 26 },
  { key: "caller", name: "Caller", top: 50, height: 56, side: 0 },
  { key: "agent", name: "Agent", top: 106, height: 56, side: 1 },
  { key: "tools", name: "Tools", top: 162, height: 26 },
  { key: "cues", name: "Cues", top: 188, height: 26 },
];
const TICKS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600];
const TICK_PX = 64;
const BAR_PX = 3;

export function paint(canvas, tracks, from, length) {
  const { clientWidth: width, clientHeight: height } = canvas;
  if (!width) return;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d");
  const style = getComputedStyle(canvas);
  const colours = {};
  const ink = (name, alpha = 1) => {
    pen.fillStyle = colours[name] ??= style.getPropertyValue(`--${name}`);
    pen.globalAlpha = alpha;
  };
  const x = (ms) => ((ms - from) / length) * width;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${style.fontFamily}`;
  pen.textBaseline = "middle";

  function ruler() {
    const step = 1000 * (TICKS_S.find((seconds) => (1000 * seconds * width) / length >= TICK_PX) ?? TICKS_S.at(-1));
    for (let ms = Math.ceil(from / step) * step; ms < from + length; ms += step) {
      ink("line", 0.7);
      pen.fillRect(Math.round(x(ms)), 6, 1, height);
      ink("muted");
      if (x(ms) < width - 36) pen.fillText(clock(ms, step < 1000), x(ms) + 5, 12);
    }
  }

  function waveform({ key, top, height, side }) {
    const index = (px) => ((from + (px / width) * length) * PEAKS_PER_S) / 1000;
    ink(key);
    for (let px = 0; px < Math.min(width, x(tracks.recorded)); px += BAR_PX) {
      let peak = 0;
      for (let at = Math.floor(index(px)); at < index(px + BAR_PX); at++) {
        peak = Math.max(peak, tracks.peaks[2 * at + side] ?? 0);
      }
      const size = Math.max(1, LINEAR[255 - peak] ** 0.6 * (height - 4));
      pen.fillRect(px, top + (height - size) / 2, BAR_PX - 1, size);
    }
  }

  function label(text, left, room, middle) {
    const fits = Math.floor(room / 6);
    if (text.length > fits && fits < 8) return;
    pen.fillText(text.length > fits ? `${text.slice(0, fits - 1)}…` : text, left, middle + 0.5, room);
  }

  function spans({ key, top, height, side }) {
    const items = tracks.lanes[key];
    const middle = top + height / 2;
    const size = side === undefined ? 18 : 30;
    items.forEach((item, index) => {
      const [start, end] = [x(item.start), x(item.end ?? tracks.duration)];
      if (end < -8 || start > width + 8) return;
      const left = Math.max(start, -8);
      const room = Math.min(end, width + 8) - left;
      // Tools run at once, and their labels must not run into each other.
      const free = items[index + 1]?.start >= item.start ? Math.min(x(items[index + 1].start), width) : width;
      pen.beginPath();
      if (item.start === item.end) {
        ink(item.colour);
        pen.arc(start, middle, 3.5, 0, 2 * Math.PI);
        pen.fill();
        if (item.cuts) pen.fillRect(start - 0.5, LANES[1].top, 1, middle - LANES[1].top);
        if (side !== undefined && tracks.recorded) return;
        label(item.label, start + 7, free - start - 13, middle);
      } else if (side === undefined || !tracks.recorded) {
        ink(item.colour, room < 6 ? 0.6 : 0.18);
        pen.roundRect(left, middle - size / 2, Math.max(1, room - 1), size, 4);
        pen.fill();
        ink(item.colour);
        label(item.label, Math.max(left, 0) + 6, Math.min(room, free - left) - 10, middle);
      }
    });
  }

  ruler();
  for (const lane of LANES) {
    ink("line");
    pen.fillRect(0, lane.top, width, 1);
    if (lane.side !== undefined && tracks.recorded) waveform(lane);
    spans(lane);
  }
}
