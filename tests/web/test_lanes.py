"""A lane that is started only when it is wanted."""

from tourney.web import lanes


def test_a_lazy_lane_starts_one_process_at_its_first_work_and_none_once_it_is_stopped(monkeypatch):
    calls = []

    class NotedLane:
        def __init__(self, prepare):
            calls.append(prepare().__name__)

        def run(self, work, seconds):
            return work() | {"seconds": seconds}

        def refuse(self):
            calls.append("refuse")

        def stop(self):
            calls.append("stop")

    monkeypatch.setattr(lanes, "Lane", NotedLane)
    used, unused = lanes.LazyLane("json", 5), lanes.LazyLane("csv", 5)
    assert calls == []
    assert used.run(dict) == used.run(dict) == {"seconds": 5}
    for lane in (used, used, unused):
        lane.stop()
        assert "closed" in lane.run(dict)["refusal"]
    assert calls == ["json", "refuse", "stop"]
