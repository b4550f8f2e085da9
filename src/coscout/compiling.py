"""Compiling with Numba, and telling the user why the first run is slow."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from coscout import progress

Function = TypeVar("Function", bound=Callable[..., Any])


def compile_kernel(function: Function) -> Function:
    """Compile on first use, cached on disk and free of the interpreter lock."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder is writable: compile in every process instead
        compiled.enable_caching()
    return cast(Function, compiled)


class _Announcer(event.Listener):
    announced = False

    def on_start(self, compiling: event.Event) -> None:
        ours = compiling.data["dispatcher"].py_func.__module__.startswith("coscout.")
        if ours and not self.announced:
            self.announced = True
            progress.note(progress.COMPILING)

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
