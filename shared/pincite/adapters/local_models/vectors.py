from array import array

import numpy as np
from numpy.typing import ArrayLike

from pincite.ports.models import Vector


def normalized(values: ArrayLike) -> Vector:
    """Scales the vector to length 1. A vector of zeros gets an arbitrary direction."""
    vector = np.asarray(values, dtype=np.float32)
    if not vector.any():
        vector = np.ones_like(vector)
    return array("f", (vector / np.sqrt(vector @ vector)).tobytes())
