"""A baseline is the JSON report of an earlier audit. Its findings, and what it left undecided, are known."""

import json
from pathlib import Path

from ..errors import InputError
from ..files import read_text

_LIMIT = 64 << 20


def known_findings(path: Path) -> frozenset[str]:
    try:
        report = json.loads(read_text(path, _LIMIT))
        findings = [*report["findings"], *report.get("ignored", ())]
        undecided = [*report.get("undecided", ()), *report.get("ignored_undecided", ())]
        return frozenset(str(each["fingerprint"]) for each in findings).union(
            f"{each['operator']}: {each['kind']}: {each['message']}" for each in undecided
        )
    except json.JSONDecodeError as error:
        raise InputError(f"--baseline {path} is not the JSON report of an audit: {error}") from None
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"--baseline {path} is not the JSON report of an audit; write one with --report") from None
