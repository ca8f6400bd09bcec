"""Tells the user's modes that replace command mode from those that are added to it."""

import re
from collections.abc import Iterable

from confusekit.formats.talon.files import HeaderLine, TalonFile, full_name

_ENABLED = re.compile(r"""mode\.enable\(\s*["']([\w.]+)""")
_LEAVES_COMMAND_MODE = re.compile(r"""mode\.disable\(\s*["']command["']""")


def own_modes(
    files: list[TalonFile], scripts: Iterable[str], catch_alls: list[TalonFile]
) -> set[str]:
    """Modes that every script enters by leaving command mode.

    Where no script enters a mode, a command that takes any words shows that it stands alone.
    """
    alone, beside = set[str](), set[str]()
    for script in scripts:
        found = alone if _LEAVES_COMMAND_MODE.search(script) else beside
        found.update(map(full_name, _ENABLED.findall(script)))
    for file in catch_alls:
        alone.update(full_name(line.value) for line in _mode_lines(file))
    for file in files:
        if any(line.joined for line in _mode_lines(file)[1:]):
            beside.update(full_name(line.value) for line in _mode_lines(file))
    return alone - beside


def _mode_lines(file: TalonFile) -> list[HeaderLine]:
    return [line for line in file.header if line.key == "mode" and not line.negated]
