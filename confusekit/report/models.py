"""An acoustic model's summary as text."""

from rich.console import Group, RenderableType
from rich.table import Column, Table

from confusekit.evaluation.models import ModelSummary
from confusekit.report.terminal import literal

_CONTEXTS = {1: "monophones", 2: "biphones", 3: "triphones"}


def render_model(model: ModelSummary) -> RenderableType:
    context = _CONTEXTS.get(model.context_width, f"{model.context_width} phones of context")
    rows = {
        "format": model.format,
        "files": ", ".join(model.files),
        "states": f"{model.states:,} ({context})",
        "Gaussians": f"{model.gaussians:,}" if model.gaussians else "",
        "features": " + ".join(map(str, model.features_in_streams)),
        "compiled": ", ".join(model.divergences),
        "phones": f"{len(model.phones)}, read as {model.alphabet} for {model.language}",
    }
    if model.alphabet == "own names":
        rows["phones"] = f"{len(model.phones)}, with names of its own; use it with its --lexicon"
    facts = Table.grid(Column(style="bold"), Column(overflow="fold"), padding=(0, 2))
    for name, value in rows.items():
        if value:
            facts.add_row(name, literal(value))
    phones = Table("phone", "IPA", Column("frames", justify="right"), box=None, pad_edge=False)
    for phone in model.phones:
        unknown = "" if model.alphabet == "own names" else "(not understood)"
        meaning = phone.ipa or ("(silence or noise)" if phone.is_silence else unknown)
        phones.add_row(literal(phone.name), literal(meaning), f"{phone.frames:.1f}")
    return Group(facts, "", phones)
