"""Room for deep calls.

CPython keeps frames in chunks of 16 KB, and gives one back to the system as soon as it is empty. A
loop that calls across the end of a chunk thus maps memory for each call.
"""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def call_with_room(
    function: Callable[Arguments, Result], *arguments: Arguments.args, **keywords: Arguments.kwargs
) -> Result:
    return function(*arguments, **keywords)


# A frame of just over half a megabyte gets a chunk of a whole one, which its callees share.
call_with_room.__code__ = call_with_room.__code__.replace(co_stacksize=2**16)
