"""`devicesim tiling --decode`, with dumps as the usual tools print them."""

from pathlib import Path

import pytest

from tests.kit import ROOT, cli

DATA = bytes.fromhex("2c010000 26000000 31322020 00000040") + bytes(48) + b"ab"
FIRST = "2c 01 00 00 26 00 00 00 31 32 20 20 00 00 00 40"
ZEROS = " ".join(["00"] * 16)
READ = {
    "one run": DATA.hex(),
    "xxd -p": f"{DATA[:30].hex()}\n{DATA[30:60].hex()}\n{DATA[60:].hex()}",
    "a C array": ", ".join(hex(each) for each in DATA),
    "od -An -v -tx1": f" {FIRST}\n {ZEROS}\n {ZEROS}\n {ZEROS}\n 61 62",
    "od -Ax -tx1": f"000000 {FIRST}\n000010 {ZEROS}\n*\n000040 61 62\n000042",
    "od -tx1z": f"0000000 {FIRST}  >,...&...12  ...@<\n0000020 {ZEROS}  >................<\n*\n"
    "0000100 61 62  >ab<\n0000102",
    "od -Ad -tx1": f"0000000 {FIRST}\n0000016 {ZEROS}\n*\n0000064 61 62\n0000066",
    "hexdump -C": f"00000000  {FIRST[:23]}  {FIRST[24:]}  |,...&...12  ...@|\n"
    f"00000010  {ZEROS}  |................|\n*\n"
    "00000040  61 62                |ab|\n00000042",
    "xxd": "00000000: 2c01 0000 2600 0000 3132 2020 0000 0040  ,...&...12  ...@\n"
    + "".join(f"000000{n}0:{' 0000' * 8}  ................\n" for n in (1, 2, 3))
    + "00000040: 6162                                     ab",
    "gdb": "".join(
        f"{0x7F00 + at:#x} <data+{at}>:\t" + "\t".join(f"{each:#04x}" for each in DATA[at : at + 8]) + "\n"
        for at in range(0, len(DATA), 8)
    ),
}
REFUSED = {
    "od -An -tx4": (" 0000012c 00000026 20203231 40000000", "0000012c is a wider word"),
    "od -tx4": ("0000000 0000012c 00000026 20203231 40000000\n0000020", "od -An -v -tx1"),
    "hexdump": ("0000000 012c 0000 0026 0000 3231 2020 0000 4000\n0000010", "012c is a wider word"),
    "xxd -e": ("00000000: 0000012c 00000026 20203231 40000000  ,...&...12  ...@", "0000012c is a wider word"),
    "a word a line": ("0x0000012c\n0x00000026\n0x20203231\n0x40000000", "0000012c is a wider word"),
    "a missing line": (f"000000 {FIRST}\n000020 {ZEROS}\n000040 {ZEROS}\n000050", "is a line missing"),
    "od -An -tx1": (f" {FIRST}\n {ZEROS}\n*\n 61 62", "no offsets say how many"),
    "a vast repeat": (f"000000 {FIRST}\n*\nffffffffff00", "do not count the bytes"),
}


def decode(text):
    Path("dump").write_text(text + "\n")
    return cli("tiling", ROOT / "examples/scale.py", "--key", 0, "--decode", "@dump", "--json")


@pytest.mark.parametrize("tool", READ)
def test_a_dump_of_bytes_is_read(tool):
    (case,) = decode(READ[tool]).json["cases"]
    assert (case["tiling_data_hex"], case["tiling_data"]["length"]) == (DATA.hex(), 300)


@pytest.mark.parametrize("tool", REFUSED)
def test_a_dump_with_two_meanings_is_refused(tool):
    text, cause = REFUSED[tool]
    ran = decode(text)
    assert (ran.status, cause in ran.err) == (2, True), ran.err
