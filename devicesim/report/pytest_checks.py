"""What the pytest plugin does once it is turned on."""

import contextlib
import io
import warnings
from collections.abc import Generator, Iterable
from dataclasses import replace
from typing import Any

import pytest

from ..chips import load_chip
from ..errors import DevicesimError, EngineError, InputError, LaunchError, UnsupportedError, unknown
from ..findings import Finding, Kind, Severity, plural
from ..host.result import Result
from ..host.session import Session, Settings, activated, active_session
from ..host.silencing import kinds_named, silenced
from ..programs.imports import provide_asc
from .terminal import Terminal, show_finding

_SETTINGS = ("soc", "seed", "streams", "strategy", "engine", "work_limit")
_Wrapper = Generator[None, Any, Any]


class KernelWarning(pytest.PytestWarning):
    """A finding that does not fail its test."""


def _changed(settings: Settings, given: dict[str, Any]) -> Settings:
    changes = {name: given[name] for name in _SETTINGS if given.get(name) is not None}
    if "soc" in changes:
        changes["chip"] = load_chip(changes.pop("soc"))
    return replace(settings, **changes)


def _rendered(findings: Iterable[Finding]) -> str:
    out = Terminal(text := io.StringIO())
    for finding in findings:
        show_finding(out, finding)
    return text.getvalue()


class KernelChecks:
    def __init__(self, config: pytest.Config) -> None:
        provide_asc()
        options = {
            name.removeprefix("devicesim_"): value
            for name, value in vars(config.option).items()
            if name.startswith("devicesim_")
        }
        try:
            # Under `devicesim exec` that command's options are the defaults, and its report gets the findings too.
            self._session = active_session() or Session(Settings())
            self._settings = self._session.settings = _changed(self._session.settings, options)
            self._session.device()
            self._ignored_kinds = kinds_named(options["ignore"])
        except InputError as error:
            raise pytest.UsageError(f"devicesim: {error}") from None
        self._strict = options["strict"]
        self._totals = {"launch": 0, "ignored finding": 0}
        stack = contextlib.ExitStack()
        stack.enter_context(activated(self._session))
        config.add_cleanup(stack.close)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> _Wrapper:
        try:
            self._session.settings = _changed(self._settings, _marked(item))
            self._session.device()
            for name in ("expect", "ignore"):
                kinds_named(_marked(item).get(name, ()))
        except InputError as error:
            self._session.settings = self._settings
            yield  # other plugins tear down what they expect to have set up
            pytest.fail(f"the devicesim marker: {error}", pytrace=False)
        return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> _Wrapper:
        """What a fixture or an imported module launched counts for the test that follows."""
        failure: BaseException | None = None
        try:
            yield
        except (LaunchError, UnsupportedError, EngineError):
            pass  # the result has it
        except (Exception, pytest.fail.Exception) as error:
            failure = error
        complaint = self._judge(item, kinds_named(_marked(item).get("expect", ())))
        if failure is not None:
            # The findings may well be why the test's own assertion failed.
            if complaint:
                failure.add_note(complaint)
            raise failure
        if complaint:
            pytest.fail(complaint, pytrace=False)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> _Wrapper:
        try:
            yield
        finally:
            complaint = self._judge(item, frozenset())
            self._session.settings = self._settings
        if complaint:
            pytest.fail(complaint, pytrace=False)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # Through the reports, so that the totals of xdist's workers arrive too.
        for name, count in report.user_properties if report.when == "teardown" else ():
            if (noun := name.removeprefix("devicesim ")) != name and isinstance(count, int):
                self._totals[noun] += count

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.line("devicesim: " + ", ".join(plural(count, noun) for noun, count in self._totals.items()))

    def _judge(self, item: pytest.Item, expected: frozenset[Kind]) -> str:
        """Why the test must fail, if it must."""
        result = self._take(item)
        unexpected = [each for each in result.findings if each.kind not in expected]
        failing = [each for each in unexpected if self._strict or each.severity is Severity.ERROR]
        for finding in (each for each in unexpected if each not in failing):
            warnings.warn(KernelWarning(_rendered([finding])), stacklevel=1)
        complaint = _rendered(failing)
        if result.refusal:
            complaint += f"no verdict: {result.refusal}\n"
        elif absent := expected - {each.kind for each in (*result.findings, *result.ignored)}:
            complaint += f"expected a finding of kind {', '.join(sorted(absent))}, and the kernels had none\n"
        return complaint

    def _take(self, item: pytest.Item) -> Result:
        with contextlib.suppress(DevicesimError):
            self._session.synchronize()
        ignored = self._ignored_kinds
        with contextlib.suppress(InputError):  # the test's setup has failed for that
            ignored |= kinds_named(_marked(item).get("ignore", ()))
        result = silenced(self._session.take_result(), ignored)
        counts = zip(self._totals, (len(result.launches), len(result.ignored)), strict=True)
        item.user_properties += [(f"devicesim {noun}", count) for noun, count in counts if count]
        return result


def _marked(item: pytest.Item) -> dict[str, Any]:
    """The keywords of the test's markers; the closest wins."""
    given: dict[str, Any] = {}
    for marker in item.iter_markers("devicesim"):
        given = marker.kwargs | ({"expect": marker.args} if marker.args else {}) | given  # type: ignore[operator]
    for name in given:
        if name not in ("expect", "ignore", *_SETTINGS):
            raise unknown("keyword", name, ("expect", "ignore", *_SETTINGS))
    return given
