"""Decodes with PocketSphinx: requests come pickled on standard input, and transcripts go back.

A program of its own, because the decoder holds Python's interpreter lock while it works.
"""

import pickle
import sys
from typing import Any

from pocketsphinx import Decoder


def main() -> None:
    def receive() -> Any:
        return pickle.load(sys.stdin.buffer)

    settings, dictionary = receive()
    decoder = Decoder(lm=None, dict=None, bestpath=False, loglevel="FATAL", **settings)
    for word, phones in dictionary:
        decoder.add_word(word, phones, update=False)
    active = None
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        name, transitions, pcm = receive()
        if transitions:
            decoder.add_fsg(name, decoder.create_fsg(name, 0, 1, transitions))
        if name != active:
            decoder.activate_search(active := name)
        decoder.reinit_feat()  # Else the estimate of the noise carries over.
        decoder.start_utt()
        decoder.process_raw(pcm, full_utt=True)
        decoder.end_utt()
        pickle.dump(getattr(decoder.hyp(), "hypstr", ""), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
