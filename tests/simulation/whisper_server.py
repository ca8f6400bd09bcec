"""A Wyoming server on loopback with openai/whisper-tiny behind it. Prints its port when ready."""

import asyncio

import numpy as np
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor
from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStop
from wyoming.info import AsrModel, AsrProgram, Attribution, Describe, Info
from wyoming.server import AsyncEventHandler

MODEL = "openai/whisper-tiny"
ABOUT = MODEL, Attribution("OpenAI", ""), True, None, None
processor = WhisperProcessor.from_pretrained(MODEL)
model = WhisperForConditionalGeneration.from_pretrained(MODEL)


class Handler(AsyncEventHandler):
    pcm, language = b"", None

    async def handle_event(self, event):
        if Describe.is_type(event.type):
            program = AsrProgram(*ABOUT, models=[AsrModel(*ABOUT, languages=["de", "en"])])
            await self.write_event(Info(asr=[program]).event())
        elif Transcribe.is_type(event.type):
            self.language = Transcribe.from_event(event).language
        elif AudioChunk.is_type(event.type):
            self.pcm += AudioChunk.from_event(event).audio
        elif AudioStop.is_type(event.type):
            samples = np.frombuffer(self.pcm, "<i2") / 32768
            features = processor(samples, sampling_rate=16000, return_tensors="pt").input_features
            with torch.inference_mode():
                tokens = model.generate(features, language=self.language, max_new_tokens=20)
            text = processor.batch_decode(tokens, skip_special_tokens=True)[0]
            await self.write_event(Transcript(text).event())
            return False
        return True


async def main():
    server = await asyncio.start_server(lambda *streams: Handler(*streams).run(), "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


asyncio.run(main())
