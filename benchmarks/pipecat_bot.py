# /// script
# requires-python = ">=3.11"
# dependencies = ["pipecat-ai[openai,piper,silero,websocket,whisper]==1.15.0", "uvicorn"]
# ///
"""A Pipecat bot with its turn-taking left at the defaults. `calls.py` starts it with `uv run --script`."""

import argparse
import os
from functools import cache, partial
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Response, WebSocket
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames.frames import TTSSpeakFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.serializers.twilio import TwilioFrameSerializer
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.piper import tts
from pipecat.services.whisper import stt
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.workers.runner import WorkerRunner

WHISPER_RATE, PHONE_RATE = 16000, 8000  # Pipecat hands Whisper its input as it comes, so it must come at 16 kHz


def recogniser(folder: str) -> stt.WhisperSTTService:
    settings = stt.WhisperSTTService.Settings(model=folder)
    return stt.WhisperSTTService(settings=settings, device="cpu", compute_type="int8")


def speaker(model: Path) -> tts.PiperTTSService:
    return tts.PiperTTSService(settings=tts.PiperTTSService.Settings(voice=model.stem), download_dir=model.parent)


async def converse(socket: WebSocket, stream_sid: str, options: argparse.Namespace) -> None:
    # Left to hang up by itself, the serializer would call Twilio's REST API.
    twilio = TwilioFrameSerializer(stream_sid, params=TwilioFrameSerializer.InputParams(auto_hang_up=False))
    line = FastAPIWebsocketTransport(
        socket, FastAPIWebsocketParams(serializer=twilio, audio_in_enabled=True, audio_out_enabled=True)
    )
    turns = LLMContextAggregatorPair(
        LLMContext(), user_params=LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer())
    )
    chat = OpenAILLMService(base_url=options.chat_url, api_key="unused")
    hearing = [line.input(), recogniser(options.whisper), turns.user()]
    speaking = [speaker(options.voice), line.output(), turns.assistant()]
    rates = PipelineParams(audio_in_sample_rate=WHISPER_RATE, audio_out_sample_rate=PHONE_RATE)
    call = PipelineWorker(Pipeline([*hearing, chat, *speaking]), params=rates)

    async def picked_up(*_: object) -> None:
        await call.queue_frame(TTSSpeakFrame(options.greeting))

    async def hung_up(*_: object) -> None:
        await call.cancel()

    line.add_event_handler("on_client_connected", picked_up)
    line.add_event_handler("on_client_disconnected", hung_up)
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(call)
    await runner.run()


def create_app(options: argparse.Namespace) -> FastAPI:
    # Pipecat loads its models for each call. Sharing them, and giving Whisper every core, is the fair comparison.
    stt.WhisperModel = cache(partial(stt.WhisperModel, cpu_threads=os.cpu_count()))
    tts.PiperVoice.load = cache(tts.PiperVoice.load)
    recogniser(options.whisper)
    speaker(options.voice)
    app = FastAPI()
    app.get("/readyz")(lambda: "ready")

    @app.post("/voice")
    def webhook() -> Response:
        stream = f'<Stream url="wss://127.0.0.1:{options.port}/stream"/>'
        return Response(f"<Response><Connect>{stream}</Connect></Response>", media_type="application/xml")

    @app.websocket("/stream")
    async def stream(socket: WebSocket) -> None:
        await socket.accept()
        while (message := await socket.receive_json())["event"] != "start":
            pass
        await converse(socket, message["streamSid"], options)

    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--chat-url", required=True)
    parser.add_argument("--whisper", required=True, help="a CTranslate2 model's folder")
    parser.add_argument("--voice", type=Path, required=True, help="a Piper .onnx file, with its .onnx.json beside it")
    parser.add_argument("--greeting", required=True)
    arguments = parser.parse_args()
    uvicorn.run(create_app(arguments), host="127.0.0.1", port=arguments.port)
