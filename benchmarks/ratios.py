"""How a ratio that was measured several times is shown."""

import numpy as np

from devicesim.dtypes import Array


def spread(ratios: Array) -> str:
    """The median, and the middle half."""
    low, median, high = np.percentile(ratios, [25, 50, 75])
    return f"{median:.3g} ({low:.3g} to {high:.3g})"
