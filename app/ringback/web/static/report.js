// A replay's report: the inspector, fed from the file itself.

import { CallList } from "./call-list.js";
import { badge, clock, count, el, fill, topBar } from "./dom.js";
import { Inspector } from "./inspector.js";
import { RATE, fromBase64 } from "./ulaw.js";

const { calls, modelled } = JSON.parse(document.getElementById("calls").textContent);
const verdict = ({ problems }) => (problems.length ? ["Failed", "bad"] : ["Passed", "good"]);
const list = new CallList("Replays");
let inspector;

function failures({ problems }) {
  const lines = el(
    "ul",
    problems.map((problem) => el("li", problem)),
  );
  return problems.length > 0 && el("section.card.failed", el("h2", count(problems.length, "failed check")), lines);
}

function open(id) {
  const call = calls[id];
  inspector?.close();
  if (!call?.name) return list.select("");
  const sound = fromBase64(document.getElementById(`audio-${id}`).textContent);
  const audio = async (start, seconds) => sound.subarray(2 * RATE * start, 2 * RATE * (start + seconds));
  const unrecorded = "A report has the audio of a fixture's last call only.";
  const times = modelled ? "modelled times" : "measured times";
  const note = call.events.length ? times : "Set RINGBACK_OPERATOR_TOKEN to the server's to see the conversation.";
  inspector = new Inspector({
    audio,
    title: call.name,
    status: verdict(call),
    failures: failures(call),
    note,
    unrecorded,
  });
  list.select(id, inspector.node);
  inspector.update({ events: call.events, recorded_ms: (500 * sound.length) / RATE });
  inspector.addPeaks(0, fromBase64(call.peaks));
}

list.show(
  calls.map((call, index) => {
    const [status, tone] = verdict(call);
    const turns = call.events.filter(({ type }) => type === "receipt").length;
    const detail = `${clock(call.events.at(-1)?.at_ms ?? 0)} · ${count(turns, "turn")}`;
    return { id: String(index), title: call.name, detail, status, tone };
  }),
);
const fixtures = (some) => new Set(some.map(({ fixture }) => fixture)).size;
const failed = fixtures(calls.filter(({ problems }) => problems.length));
const passed = fixtures(calls.filter(({ problems }) => !problems.length));
const tally = el(
  "span.tally",
  failed > 0 && badge(`${failed} failed`, "bad"),
  passed > 0 && badge(`${passed} passed`, "good"),
);
fill(document.body, topBar(el("span.muted", "Replay report"), tally), list.node);
list.node.classList.toggle("single", calls.length === 1);
addEventListener("hashchange", () => open(location.hash.split("/")[2]));
open(
  location.hash
    ? location.hash.split("/")[2]
    : String(
        Math.max(
          0,
          calls.findIndex(({ problems }) => problems.length),
        ),
      ),
);
