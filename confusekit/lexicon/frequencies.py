"""How common words are, from wordfreq's data. Importing wordfreq takes a quarter of a second."""

import gzip
from functools import cache

import msgpack

from confusekit.phonetics.package_data import package_folder

_NAMES = {"cmn": "zh", "yue": "zh", "hr": "sh", "sr": "sh", "bs": "sh", "nn": "nb"}


@cache
def frequencies(language: str) -> dict[str, float]:
    """Each word's share of running text, down to one in a million. Empty for other languages."""
    base = language.partition("-")[0]
    file = package_folder("wordfreq") / "data" / f"small_{_NAMES.get(base, base)}.msgpack.gz"
    if not file.is_file():
        return {}
    # After the header, the nth list holds the words that are n centibels below a frequency of 1.
    _, *bands = msgpack.unpackb(gzip.decompress(file.read_bytes()))
    return {word: 10 ** (-band / 100) for band, words in enumerate(bands) for word in words}
