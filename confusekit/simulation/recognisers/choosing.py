"""The recogniser that the user names."""

from collections.abc import Callable

from confusekit.errors import InputError
from confusekit.simulation.listening import Listener
from confusekit.simulation.options import RecogniserChoice
from confusekit.simulation.recognisers import command, function, sphinx, wyoming
from confusekit.simulation.recognisers.recogniser import Recogniser

# The first whose test passes is opened with the name, the grammar and the timeout.
RECOGNISERS: tuple[tuple[Callable[[str], bool], Callable[[str, Listener, float], Recogniser]], ...]
RECOGNISERS = (
    (lambda name: name.lower() == sphinx.NAME, sphinx.SphinxRecogniser),
    (lambda name: name.startswith(wyoming.SCHEMES), wyoming.WyomingRecogniser),
    (lambda name: True, command.CommandRecogniser),
)


def open_recogniser(choice: RecogniserChoice, listener: Listener, timeout: float) -> Recogniser:
    if callable(choice):
        return function.FunctionRecogniser(choice)
    if not isinstance(choice, str):
        raise InputError(f"the recogniser must be text or a function, not {type(choice).__name__}")
    opener = next(opener for claims, opener in RECOGNISERS if claims(choice))
    return opener(choice, listener, timeout)
