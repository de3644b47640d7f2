"""Fits that take turns, so that their work reaches a GPU at once."""

from types import SimpleNamespace

import pytest

from regbench.core.cell import Shape
from regbench.models import pruning, together
from regbench.models.specs import sime
from regbench.searches.race import ResumingRace


class Countdown:
    def __init__(self, steps):
        self.left = steps


class Device:
    """Takes each piece of work one step, and notes how many it had at once."""

    def __init__(self):
        self.loads = []

    def advance(self, work):
        self.loads.append(len(work))
        for each in work:
            each.left -= 1
        return [each for each in work if each.left == 0]

    def fit(self, steps):
        together.wait(Countdown(steps), self.advance)
        return steps


def test_alone_the_work_is_done_in_place_and_only_when_asked_for():
    device = Device()
    results = together.each(device.fit, [2, 3])
    assert (next(results), device.loads) == (2, [1, 1])


def test_the_fits_of_all_the_folds_reach_the_device_at_once_and_leave_when_done():
    device = Device()

    def fold(steps):
        return list(together.each(device.fit, steps))

    folds = [[3, 1, 2], [1, 3], []]
    assert together.run(fold, folds, folds_at_once=3, fits_at_once=9) == folds
    assert device.loads == [5, 3, 2]


def test_the_next_fold_takes_a_free_place():
    device = Device()
    together.run(device.fit, [1, 4, 1, 1, 1], folds_at_once=2, fits_at_once=1)
    assert device.loads == [2, 2, 2, 2]


def test_a_race_keeps_no_more_fits_than_its_survivors_and_those_that_run_at_once():
    device, alive, counts = Device(), set(), []

    def attempt(settings):
        alive.add(settings["number"])
        counts.append(len(alive))
        for _ in range(10):
            device.fit(1)
            if not pruning.report(settings["number"], 200):
                break
        alive.remove(settings["number"])
        return SimpleNamespace(loss=0)

    race, candidates = ResumingRace(sime.SPEC, Shape(100, 3)), [{"number": n} for n in range(15)]
    together.run(lambda _: race.choose(candidates, attempt), [0], folds_at_once=1, fits_at_once=2)
    assert max(counts) == 5 + 2


def test_a_fit_that_fails_fails_its_own_fold_alone():
    device = Device()

    def fold(steps):
        try:
            return list(together.each(lambda count: 6 // (device.fit(count) - 1), steps))
        except ZeroDivisionError:
            return "failed"

    assert together.run(fold, [[2, 1, 3], [2, 3]], 2, 9) == ["failed", [6, 3]]


def test_a_failure_of_the_device_reaches_the_caller_and_ends_the_sharing():
    def broken(work):
        raise MemoryError

    with pytest.raises(MemoryError):
        together.run(lambda work: together.wait(work, broken), "ab", 2, 2)
    assert list(together.each(Device().fit, [2])) == [2]


def test_a_race_drops_the_same_settings_at_the_same_steps_when_they_run_together():
    def race(device):
        steps = {}

        def attempt(settings):
            number, done, goes_on = settings["number"], 0, True
            while goes_on and done < 2000:
                run = int(min(pruning.steps_to_pause(), 2000 - done))
                device.fit(1)
                done += run
                goes_on = pruning.report((number * 7 + done) % 11 - done / 100, run)
            steps[number] = done
            return SimpleNamespace(loss=-done - number / 100, number=number)

        candidates = [{"number": number} for number in range(11)]
        return ResumingRace(sime.SPEC, Shape(100, 3)).choose(candidates, attempt).number, steps

    alone, device = race(Device()), Device()
    assert together.run(race, [device], 1, 99) == [alone]
    assert sorted(set(alone[1].values())) == [200, 600, 2000]
    assert max(device.loads) == 11
