from ovos_workshop.decorators import intent_handler
from ovos_workshop.intents import IntentBuilder


class Skill:
    @intent_handler(IntentBuilder("louder").require("raise").require("volume"))
    def handle_louder(self, message): ...

    @intent_handler(IntentBuilder("").require("volume").optionally("lower"))
    def handle_volume(self, message): ...
