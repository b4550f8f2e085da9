"""Memory-mapping a stored array without holding its file open.

Python's `mmap` keeps a descriptor for each map. A project has some seventy arrays, and macOS allows
a process 256 descriptors. Windows has no such limit.
"""

import ctypes
import mmap
import os
import sys
import weakref
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def map_array(path: Path) -> NDArray[Any]:
    """The array in a .npy file. A change to it stays in memory."""
    array = np.load(path, mmap_mode="c")
    if sys.platform == "win32":
        return np.asarray(array)
    order: Any = "F" if np.isfortran(array) else "C"
    return np.ndarray(array.shape, array.dtype, _map_file(path), array.offset, order=order)


if sys.platform != "win32":
    _LIBC = ctypes.CDLL(None, use_errno=True)
    _LIBC.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64]
    _LIBC.mmap.restype = ctypes.c_ssize_t
    _LIBC.munmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t]

    def _map_file(path: Path) -> Any:
        """A copy-on-write buffer, which is unmapped when the last array over it is gone."""
        size, access = path.stat().st_size, mmap.PROT_READ | mmap.PROT_WRITE
        with path.open("rb") as file:
            address = _LIBC.mmap(None, size, access, mmap.MAP_PRIVATE, file.fileno(), 0)
        if address == -1:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(path))
        buffer = (ctypes.c_char * size).from_address(address)
        # At exit, other threads may still be reading it.
        weakref.finalize(buffer, _LIBC.munmap, address, size).atexit = False
        return buffer
