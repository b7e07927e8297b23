# Fillers and the closing cue are off, so that the first long sound after a turn can only be the answer.
slug: benchmark
greeting: Good morning.
prompt: You take calls for a garden centre.
tts_backend: piper
voice: en_US-ljspeech-medium
filler_verbosity: silent
completion_cue: false
