"""How often a voiceprint lets the wrong caller in or keeps the right one out, and how soon a new voice is noticed.

python benchmarks/voices.py FOLDER [--model FILE.onnx]

FOLDER has a labels.tsv with the columns file, kind and speaker. Thresholds are set on the clips of the kind `voice`,
and each trial is judged by thresholds that were set without its speakers. Speakers of other kinds are only tested.
"""

import argparse
import bisect
import csv
import itertools
import math
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ringback.engines.speaker import load_speaker_encoder
from ringback.errors import RingbackError
from ringback.memory.voiceprint import (
    ENROL_S,
    Thresholds,
    VoiceEvidence,
    Voiceprint,
    combine,
    take_voiceprint,
    without_pauses,
)
from ringback.textfiles import read_text
from ringback_codecs import RATE, Pcm, samples
from ringback_codecs.files import AudioFileError, over_the_phone, read_audio

SHUFFLES = 50  # of each speaker's clips
# Both thresholds are set on true callers alone: a dozen speakers hold too few close pairs to set one on impostors.
REJECTED, WITHDRAWN = 0.05, 0.01
CALL_S = 5  # a speaker with less to say would make an impostor too easy to refuse
SHORT_S = 1.2  # about "what's my address?"
MARGINS = [step / 200 for step in range(1, 400)]
_LARGEST_LABELS = 10 * 2**20

Call = Sequence[Voiceprint]


@dataclass(frozen=True)
class Recording:
    kind: str
    speaker: str  # empty if not known
    pcm: Pcm


def read_recordings(folder: Path) -> list[Recording]:
    labels = folder / "labels.tsv"
    lines = read_text(labels, _LARGEST_LABELS).splitlines()
    table = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    if not {"file", "kind", "speaker"} <= set(table.fieldnames or ()):
        raise RingbackError(f"{labels} must begin with the column names file, kind and speaker, with tabs between them")
    try:
        return [
            Recording(row["kind"], row["speaker"], over_the_phone(read_audio(folder / row["file"], longest_s=60)))
            for row in table
        ]
    except AudioFileError as error:
        raise RingbackError(f"{labels}, line {table.line_num}: {error}") from error


def shuffles(clips: Call) -> Iterator[Call]:
    chance = random.Random(len(clips))
    return (chance.sample(clips, len(clips)) for _ in range(SHUFFLES))


def enrolments(clips: Call) -> Iterator[tuple[Voiceprint, Call]]:
    """A print from as few clips as may be enrolled, and the rest of them as a later call."""
    for order in shuffles(clips):
        used = 1 + bisect.bisect_left(list(itertools.accumulate(clip.seconds for clip in order)), ENROL_S)
        if sum(clip.seconds for clip in order[used:]) >= CALL_S:
            yield combine(order[:used]), order[used:]


def accepted_after(enrolled: Voiceprint, call: Call, thresholds: Thresholds) -> float | None:
    """Seconds of speech. There is a look after every utterance, and none of them is final unless it accepts."""
    evidence, seconds = VoiceEvidence(thresholds), 0.0
    for utterance in call:
        evidence.hear(utterance)
        seconds += utterance.seconds
        if evidence.verdict(enrolled) == "accept":
            return seconds
    return None


def changes(call: Call, thresholds: Thresholds) -> list[bool]:
    return list(map(VoiceEvidence(thresholds).hear, call))


class Calibration:
    def __init__(self, speakers: dict[str, list[Voiceprint]]) -> None:
        self._scores = {name: list(itertools.starmap(_best, enrolments(clips))) for name, clips in speakers.items()}
        self._margins = {name: list(map(_least_margin, shuffles(clips))) for name, clips in speakers.items()}
        if sum(map(bool, self._scores.values())) < 4:
            raise RingbackError(f"four speakers or more need {ENROL_S + CALL_S:g} s of clips of the kind `voice` each")

    def without(self, *names: str) -> Thresholds:
        def quantile(values: dict[str, list[float]], share: float) -> float:
            kept = [value for name in values if name not in names for value in values[name]]
            return round(float(np.quantile(kept, share)), 3)

        return Thresholds(quantile(self._scores, REJECTED), quantile(self._margins, 1 - WITHDRAWN))


def _best(enrolled: Voiceprint, call: Call) -> float:
    evidence, best = VoiceEvidence(Thresholds(1, math.inf)), 0.0
    for utterance in call:
        evidence.hear(utterance)
        best = max(best, evidence.score(enrolled) or 0)
    return best


def _least_margin(call: Call) -> float:
    return MARGINS[bisect.bisect(MARGINS[:-1], False, key=lambda margin: not any(changes(call, Thresholds(1, margin))))]


def measure(
    speakers: dict[str, list[Voiceprint]], short: dict[str, list[Voiceprint]], tuned: set[str]
) -> tuple[dict[str, list[bool]], list[float], Thresholds]:
    """Each kind of trial's outcomes, the seconds of speech before each true accept, and thresholds from everyone."""
    calibration = Calibration({name: speakers[name] for name in tuned})
    trials: dict[str, list[bool]] = defaultdict(list)
    waits = []
    for name, clips in speakers.items():
        group = "voice" if name in tuned else "others"
        thresholds, prints = calibration.without(name), list(enrolments(clips))
        for enrolled, call in prints:
            wait = accepted_after(enrolled, call, thresholds)
            trials[f"{group}: false rejects"].append(wait is None)
            waits += [wait] if wait else []
        for label, own in (("", clips), (f", {SHORT_S} s utterances", short[name])):
            trials[f"{group}: false changes{label}"] += [any(changes(call, thresholds)) for call in shuffles(own)]
        for other in sorted(speakers.keys() - {name}):
            group = "voice" if {name, other} <= tuned else "others"
            thresholds, calls = calibration.without(name, other), list(shuffles(speakers[other]))
            for label, enrolled_prints in (
                ("", [enrolled for enrolled, _ in prints]),
                (", enrolled from every clip", [combine(clips)] * len(prints)),
            ):
                trials[f"{group}: false accepts{label}"] += [
                    accepted_after(enrolled, call, thresholds) is not None
                    for enrolled, call in zip(enrolled_prints, calls, strict=False)
                ]
            for label, before, after in (
                ("", 3, speakers),
                (f", {SHORT_S} s utterances", 3, short),
                (", after one", 1, speakers),
            ):
                for first, second in zip(shuffles(clips), shuffles(after[other]), strict=True):
                    noticed = changes([*first[:before], *second[:3]], thresholds)[len(first[:before]) :]
                    trials[f"{group}: change noticed at once{label}"].append(noticed[0])
                    trials[f"{group}: change noticed within three{label}"].append(any(noticed))
    return trials, waits, calibration.without()


def report(trials: dict[str, list[bool]]) -> None:
    for name, outcomes in sorted(trials.items()):
        if outcomes:
            print(f"{name:58} {sum(outcomes):6} of {len(outcomes):<6} {statistics.mean(outcomes):7.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path, help="as in RINGBACK_SPEAKER_MODEL")
    arguments = parser.parse_args()
    recordings = [recording for recording in read_recordings(arguments.folder) if recording.speaker]
    tuned = {recording.speaker for recording in recordings if recording.kind == "voice"}
    recordings = [each for each in recordings if each.kind == "voice" or each.speaker not in tuned]
    encoder = load_speaker_encoder(arguments.model)
    speakers: dict[str, list[Voiceprint]] = defaultdict(list)
    short: dict[str, list[Voiceprint]] = defaultdict(list)
    cpu_s = 0.0
    for recording in recordings:
        started = time.thread_time()
        whole = take_voiceprint(encoder, recording.pcm)
        cpu_s += time.thread_time() - started
        if whole:
            start = take_voiceprint(encoder, without_pauses(recording.pcm)[: samples(SHORT_S)])
            speakers[recording.speaker].append(whole)
            short[recording.speaker].append(start or whole)
    speakers = {name: clips for name, clips in speakers.items() if combine(clips).seconds >= CALL_S}
    tuned &= speakers.keys()
    trials, waits, thresholds = measure(speakers, short, tuned)
    print(f"{len(tuned)} `voice` speakers and {len(speakers) - len(tuned)} others")
    report(trials)
    print("Speech before a true accept: median {:.1f} s, p90 {:.1f} s".format(*np.quantile(waits, [0.5, 0.9])))
    print(f"CPU: {1000 * cpu_s * RATE / sum(len(each.pcm) for each in recordings):.1f} ms for each second of audio")
    print(f"RINGBACK_SPEAKER_THRESHOLDS='[{thresholds.accept}, {thresholds.change}]'")


if __name__ == "__main__":
    try:
        main()
    except RingbackError as error:
        raise SystemExit(str(error)) from error
