"""Practice may hold only a few of the table's threads."""

import threading
from concurrent.futures import ThreadPoolExecutor

from tourney import limits
from tourney.web.table import practice_worker


def test_practice_past_its_share_is_refused_at_once(monkeypatch):
    waiting, go_on = threading.Semaphore(0), threading.Event()

    class StuckLane:
        def run(self, work):
            waiting.release()
            go_on.wait(10)
            return work()

    monkeypatch.setattr(practice_worker, "LazyLane", lambda *_: StuckLane())
    worker = practice_worker.PracticeWorker()
    with ThreadPoolExecutor(limits.PRACTICE_AT_ONCE) as threads:

        def hold(players):
            for player in players:
                threads.submit(worker.run, dict, player)
                assert waiting.acquire(timeout=10)

        hold(["Maya"] * limits.PRACTICE_EACH)
        assert "too much" in worker.run(dict, "Maya")["refusal"]
        hold(map(str, range(limits.PRACTICE_AT_ONCE - limits.PRACTICE_EACH)))
        assert "too much" in worker.run(dict, "Omar")["refusal"]
        go_on.set()
    assert worker.run(dict, "Maya") == {}
