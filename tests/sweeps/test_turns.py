"""The order in which a tree's jobs are handed out."""

import itertools
import math
from pathlib import Path

from devicesim.host.result import Status
from devicesim.sweeps.jobs import Job, Planned, Step, without_run
from devicesim.sweeps.store import Store
from devicesim.sweeps.turns import Turns
from devicesim.sweeps.workers import Done

CHIPS = ("first", "second")


def surveyed(job):
    cases = [{"inputs": [{"name": "x", "shape": [length]}]} for length in (1, 2, 3)]
    following = [job._replace(soc=CHIPS[1])] * (job.soc == CHIPS[0])
    return [Planned(each) for each in (*(job._replace(case=case, step=Step.CASE) for case in cases), *following)]


def handed_out(operators, workers, notes=lambda job: ()):
    """Each job, with its worker. The workers end their jobs in turn."""
    store = Store.create(Path("r.sqlite"), {})
    store.plan([], {}, ([Job(name, "", name, {}, CHIPS[0], step=Step.SURVEY)] for name in operators))
    turns, running, order = Turns(store, store.spans(), workers, lambda: math.inf), {}, []
    for worker in itertools.islice(itertools.cycle(range(workers)), 200):
        if task := running.pop(worker, None):
            if task.job.step == Step.SURVEY:
                store.expand(task.number, planned := surveyed(task.job))
                turns.learn(Done(task.number, None, {}, planned=planned))
            else:
                store.record(
                    [(task.number, result := without_run(task.job._replace(notes=notes(task.job)), Status.CLEAN, ""))]
                )
                turns.learn(Done(task.number, None, result))
        if task := turns.take(worker):
            running[worker] = task
            order.append((worker, task.job))
    assert (store.count(pending=True), store.count()) == (0, 6 * len(operators))
    store.close()
    return order


def test_every_operator_has_a_verdict_before_any_has_a_second():
    jobs = [job for _, job in handed_out("abcd", 1)]
    assert [(job.operator, job.step) for job in jobs[:8]] == list(itertools.product("abcd", ("survey", "case")))
    assert len(jobs) == len(set(map(repr, jobs))) == 4 * 8


def test_workers_with_no_operator_of_their_own_join_another():
    order = handed_out("a", 3)
    assert ({worker for worker, job in order if job.step == Step.CASE}, len(order)) == ({0, 1, 2}, 8)


def test_a_first_turn_goes_on_past_a_case_that_the_golden_rejects():
    def notes(job):
        return ("golden.py raised ValueError",) * (job.operator == "a" and job.case["inputs"][0]["shape"] == [1])

    assert "".join(job.operator for _, job in handed_out("ab", 1, notes)[:5]) == "aaabb"
