from array import array

import numpy as np
from numpy.typing import ArrayLike

from pincite.ports.models import Vector


def normalized(values: ArrayLike) -> Vector:
    """Scaled to length 1. Zeros, which have no direction, are given an arbitrary one."""
    vector = np.asarray(values, dtype=np.float32)
    if not vector.any():
        vector = np.ones_like(vector)
    return array("f", (vector / np.sqrt(vector @ vector)).tobytes())
