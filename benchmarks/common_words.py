"""Rewrite the list of common English words from the language model that pocketsphinx ships."""

import gzip

from pocketsphinx import NGramModel, get_model_path

from confusekit.files.text import write_whole
from confusekit.lexicon import dictionary
from confusekit.rewording.sound_alikes import COMMON_WORDS

SIZE = 25_000

if __name__ == "__main__":
    model = NGramModel.readfile(get_model_path("en-us/en-us.lm.bin"))
    words = sorted(dictionary.words(), key=lambda word: (-model.prob([word]), word))
    write_whole(COMMON_WORDS, gzip.compress("\n".join(words[:SIZE]).encode(), mtime=0))
