import re
import runpy

from devicesim import asc
from tests.kit import ROOT

from .test_scalars import in_kernel

PAGE = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")


def test_the_tables_are_current():
    script = runpy.run_path(str(ROOT / "docs" / "language_table.py"))
    assert script["updated"](PAGE) == PAGE, "run python docs/language_table.py"


def test_the_arithmetic_examples_are_right():
    rows = PAGE.partition("at run time | Result")[2].partition("\n\n")[0].splitlines()[2:]
    assert len(rows) > 3
    for row in rows:
        _, expressions, results, *_ = row.split("|")
        sources = re.findall("`(.+?)`", expressions)
        actual = in_kernel(
            lambda n, f, sources=sources: [eval(each, {"asc": asc, "n": n, "f": f}) for each in sources], 7, 2.5
        )
        assert list(dict.fromkeys(actual)) == [float(each) for each in results.split(",")]
