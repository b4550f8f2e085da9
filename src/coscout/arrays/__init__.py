"""Names for NumPy arrays by their element type. `csr` has the sparse matrix."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Float32s = NDArray[np.float32]
Float64s = NDArray[np.float64]
Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]
UInt32s = NDArray[np.uint32]
UInt64s = NDArray[np.uint64]
Int16s = NDArray[np.int16]
Integers = NDArray[np.integer[Any]]
