"""The integer helpers that tiling rules are written in."""


def ceil_div(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def round_up(number: int, multiple: int) -> int:
    return ceil_div(number, multiple) * multiple


def split(length: int, piece: int) -> tuple[int, int]:
    """How many pieces `length` makes, and the size of the last."""
    pieces = ceil_div(length, piece)
    return pieces, length - (pieces - 1) * piece


def power_of_two(limit: int) -> int:
    """The largest one up to `limit`, and 1 if there is none."""
    return 1 << max(limit.bit_length() - 1, 0)
