"""Measures tourney as whole processes, on Linux or macOS. See docs/performance.md.

    python tests/benchmark.py [MEASUREMENT ...]
    python tests/benchmark.py picture      # retakes docs/workbench.png

To compare with another version, set TOURNEY_OTHER to the Python of an environment that has it.

To add a measurement, write a function that yields rows and list it in MEASUREMENTS.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from support import benchmark_baselines
from support.long_bouts import many_steps

LARGE = "run joust --seed 1 --set foul_limit=1000 --fill"
DIALS = {"joust": "tilts", "foot": "blows_to_win", "joust-5e": "lance_limit"}
CASES = json.loads((Path(__file__).parent / "data" / "odds.json").read_text("utf-8"))["cases"]
RACES = [
    (CASES[0], benchmark_baselines.joust),
    (CASES[4], benchmark_baselines.foot),
    (CASES[7], benchmark_baselines.joust_5e),
]
LIBRARIES = "import numpy, yaml, lark, jsonschema"
STARTS = ("--version", *(f"run {rules} --seed 1" for rules in DIALS), f"check {' '.join(DIALS)}")
RUNS, PLAIN_RUNS = 5_000_000, 500_000
CONTESTS = Path(__file__).parent / "data" / "contests"
CARDS = Path(__file__).parent / "data" / "cards"
TURNS = Path(__file__).parent / "data" / "turns"
FAIR = (
    *("archery", "chariot-race", "drinking", "liars-dice"),
    *("minstrels", "skill-challenge", "twenty-one", "wrestling"),
)
PEERS = ("eleven-trials", "bursting-dice", "wild-die", "head-start", "five-a-side")
KNIGHTS = Path(__file__).parents[1] / "examples" / "rosters" / "knights.csv"
DUELS = ("joust A:str=13 B", "foot A:str=18 B", "joust-5e A:str=18 B:str=14")
SIX = "name,str,dex,tactic\n" + "".join(
    f"K{n},{scores},best\n"
    for n, scores in enumerate(["8,12", "10,10", "13,9", "15,14", "17,8", "12,16"])
)


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def once(command, program=("-m", "tourney"), python=sys.executable):
    arguments = [python, *program, *shlex.split(command)]
    began = time.perf_counter()
    process = subprocess.Popen(arguments, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"tourney {command} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(wall, usage.ru_utime + usage.ru_stime, peak / 1e6)


def measure(command, times=3):
    return Cost(*map(median, zip(*(once(command) for _ in range(times)), strict=True)))


def starting():
    """Each takes turns with a Python that only imports four libraries, and any other version."""
    # The command sets this. Without it, that Python's CPU time would count NumPy's idle threads.
    bare = ("-c", f"import os; os.environ['OPENBLAS_THREAD_TIMEOUT'] = '20'; {LIBRARIES}")
    other = os.environ.get("TOURNEY_OTHER")
    with tempfile.TemporaryDirectory() as folder:
        house = Path(folder, "house.yaml")
        house.write_text("tourney: 1\nextends: joust\noptions: {tilts: 4}\n", encoding="utf-8")
        commands = {command: command for command in STARTS}
        commands["run a house rule"] = f"run {shlex.quote(str(house))} --seed 1"
        commands["check a house rule"] = f"check {shlex.quote(str(house))}"
        for label, command in commands.items():
            turns = [
                (once("", bare), once(command), other and once(command, python=other))
                for _ in range(9)
            ]
            note = f"{median(own.cpu / four.cpu for four, own, _ in turns):.2f} times the imports"
            if other:
                note += f", {median(own.cpu / old.cpu for _, own, old in turns):.2f} the other"
            yield label, Cost(*map(median, zip(*(turn[1] for turn in turns), strict=True))), note


def large():
    """By turns with the version in TOURNEY_OTHER, if any. A ratio is the median of three."""
    python = os.environ.get("TOURNEY_OTHER")
    for flags in ("", " --format json", " --format html", " -v", " -v --format markdown"):
        command, note = f"{LARGE} 128{flags}", ""
        pairs = [(once(command), python and once(command, python=python)) for _ in range(3)]
        if python:
            wall = median(other.wall / own.wall for own, other in pairs)
            cpu = median(other.cpu / own.cpu for own, other in pairs)
            size = pairs[0][1].megabytes
            note = f"{wall:.1f} times as fast as the other ({size:.0f} MB), {cpu:.1f} in CPU time"
        cost = Cost(*map(median, zip(*(own for own, _ in pairs), strict=True)))
        yield f"128{flags}", cost, note


def largest():
    """Telling the bouts should add the same memory to that of the text, however many they are."""
    for flags in ("", " --format json", " --format html", " -v"):
        yield f"256{flags}", once(f"{LARGE} 256{flags}"), ""


def scaling():
    start_up = measure(f"{LARGE} 2").cpu
    for entrants in (32, 64, 128, 256):
        cost, bouts = measure(f"{LARGE} {entrants}"), entrants * (entrants - 1) // 2
        each = (cost.cpu - start_up) / bouts * 1e6
        yield f"{entrants} entrants", cost, f"{bouts:,} bouts, {each:.0f} µs each after start-up"


def checking():
    with tempfile.TemporaryDirectory() as folder:
        for number in range(100):
            rules, dial = list(DIALS.items())[number % len(DIALS)]
            # No two are alike, so that no result can be reused.
            text = f"tourney: 1\nextends: {rules}\noptions:\n  {dial}: {2 + number // len(DIALS)}\n"
            Path(folder, f"house-{number}.yaml").write_text(text, encoding="utf-8")
        yield "check 100 house rules", measure(f"check {shlex.quote(folder)}"), ""


def mixing():
    """`load` in a fresh process, after its imports."""
    five = ["favour", "horses", "injuries", "ransoms", "standard-bonuses"]
    ready = "import jsonschema, tourney.api.checks, tourney.analysis.check.read_examples"
    # With an option set, the shipped contest alone is checked too.
    loading = "len(tourney.load('joust', {{'tilts': 3}}, add_ons={!r}).warnings)"
    loads = [loading.format(some) for some in ([], five)]
    turns = [[timed(ready, load)[1] for load in loads] for _ in range(9)]
    none, mixed = map(median, zip(*turns, strict=True))
    ratio = median(after / before for before, after in turns)
    print(f"{'loading five add-ons':28}{mixed:.3f} s, none {none:.3f} s: {ratio:.2f} times")
    flags = " ".join(f"--with {each}" for each in five)
    pairs = [(once("check joust"), once(f"check joust {flags}")) for _ in range(9)]
    cost = Cost(*map(median, zip(*(own for _, own in pairs), strict=True)))
    times = median(own.cpu / bare.cpu for bare, own in pairs)
    yield "check with five add-ons", cost, f"{times:.2f} times with none"


def typed(case):
    sheets = (f"{who}:" + ",".join(f"{k}={v}" for k, v in case[who].items()) for who in "ab")
    settings = (f"--set {name}={value}" for name, value in case["options"].items())
    return " ".join([case["rules"], *sheets, *settings])


def agree(share, case, margin):
    if abs(share - case["expect"]["a"]) > margin:
        sys.exit(f"{share} is not the chance of a win in {typed(case)}")


def race(case, loop):
    began = time.process_time()
    agree(loop(PLAIN_RUNS), case, 2.5 / PLAIN_RUNS**0.5)
    plain = PLAIN_RUNS / (time.process_time() - began) / 1e6
    cost = once(f"simulate {typed(case)} --runs {RUNS} --seed 1")
    return RUNS / cost.cpu / 1e6 / plain, plain, cost


def bouts():
    """The two take turns, so that a slow spell of the machine falls on both."""
    for case, loop in RACES:
        low, _, (ratio, plain, cost), _, high = sorted(race(case, loop) for _ in range(5))
        note = (
            f"{ratio * plain:.2f} M/s, plain loop {plain:.2f}: {ratio:.1f} times "
            f"({low[0]:.1f} to {high[0]:.1f})"
        )
        yield f"{RUNS:,} {case['rules']}", cost, note


def turns():
    """Contests with turns, lists and long loops. The fair is not run by the other version."""
    python = os.environ.get("TOURNEY_OTHER")
    files = {path.stem: f"{shlex.quote(str(path))} A" for path in sorted(TURNS.glob("*.yaml"))}
    commands = {
        case["rules"]: f"simulate {typed(case)} --runs {RUNS} --seed 1" for case, _ in RACES[1:]
    }
    commands |= {name: f"simulate {file} --seed 1" for name, file in files.items()}
    if python:
        once("run joust", python=python)
    for label, command in commands.items():
        if not python:
            yield f"simulate {label}", measure(command), ""
            continue
        pairs = [(once(command, python=python), once(command)) for _ in range(3)]
        other, own = sorted(pairs, key=lambda pair: pair[0].cpu / pair[1].cpu)[1]
        yield f"simulate {label}", own, f"the other takes {other.cpu / own.cpu:.1f} times the CPU"
    for name in FAIR:
        yield f"simulate {name}", measure(f"simulate {name} A --seed 1", 1), "100,000 bouts"


def festival():
    """The example, and its three contests each in a process of its own."""
    file = Path(__file__).parents[1] / "examples" / "festival.yaml"
    apart = [f"{file.with_suffix('')}/{name}.yaml" for name in ("joust", "foot", "melee")]
    for fill in (12, 48):
        flags = f"--seed 1 --fill {fill}"
        commands = [f"run {shlex.quote(each)} {flags}" for each in apart]
        commands[0] += " --set finalists=4"
        whole = measure(f"run {shlex.quote(str(file))} {flags}")
        share = whole.cpu / sum(measure(command).cpu for command in commands)
        yield f"a festival of {fill}", whole, f"{share:.2f} times its contests one by one"


def fields():
    """Many whole tournaments, in CPU time, by turns with another version and on its examples.

    A ratio is the median of three.
    """
    if not (python := os.environ.get("TOURNEY_OTHER")):
        print("TOURNEY_OTHER is not set, so no other version is measured")
        return
    where = "from importlib.resources import files; print(files('tourney.examples'))"
    examples = Path(subprocess.check_output([python, "-c", where], text=True).strip())
    once("run joust", python=python)
    with tempfile.TemporaryDirectory() as folder:
        formats = "swiss", "knockout", "double elimination", "pools"
        jousts = {name: Path(folder, f"{name}.yaml") for name in formats}
        for name, path in jousts.items():
            stages = f"remove: [tournament]\ntournament: {{lists: {{format: {name}}}}}\n"
            path.write_text(f"tourney: 1\nextends: joust\n{stages}")
        for label, rules, entrants, runs in (
            ("joust", "joust", 12, 10_000),
            ("joust", "joust", 120, 100),
            ("festival", examples / "festival.yaml", 12, 3_000),
            ("Swiss", jousts["swiss"], 12, 5_000),
            ("knockout", jousts["knockout"], 12, 10_000),
            ("knockout", jousts["knockout"], 60, 2_000),
            ("double", jousts["double elimination"], 12, 5_000),
            ("pools", jousts["pools"], 12, 5_000),
            ("heats", examples / "race.yaml", 12, 10_000),
            ("teams", examples / "melee.yaml", 12, 5_000),
        ):
            command = f"simulate {shlex.quote(str(rules))} --fill {entrants} --runs {runs} --seed 1"
            pairs = [(once(command, python=python), once(command)) for _ in range(3)]
            other, own = sorted(pairs, key=lambda pair: pair[0].cpu / pair[1].cpu)[1]
            note = f"the other {other.cpu:.2f} s of CPU: {other.cpu / own.cpu:.1f} times"
            yield f"{runs:,} {label} of {entrants}", own, note


def timed(setup, work):
    """The answer and its CPU time, in a fresh process so that nothing is cached."""
    code = f"import time; {setup}; t = time.process_time(); print({work}, time.process_time() - t)"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parent)
    return tuple(map(float, printed.split()))


def icepool():
    """CPU time after imports and loading. Icepool finds who wins, and `odds` all that it prints."""
    races = {
        name: (str(CONTESTS / f"{name}.yaml"), "'A'", f"oracles.{name.replace('-', '_')}()")
        for name in PEERS
    }
    marksmen = "*(r.entrant(n, tactic='marksman') for n in 'AB')"
    races["a course of the joust"] = "joust", marksmen, "benchmark_baselines.joust_in_icepool()"
    five = str(CARDS / "five-cards.yaml")
    races["five cards"] = five, "'A'", "benchmark_baselines.five_cards_in_icepool()"
    fight = str(CONTESTS / "initiative.yaml")
    races["a fight in turns"] = fight, "'A'", "benchmark_baselines.fight_in_icepool()"
    for name, (rules, seated, peer) in races.items():
        loaded = f"import networkx, tourney, tourney.api.odds; r = tourney.load({rules!r})"
        own = loaded, f"[*r.odds({seated}).win.values()][0]"
        other = "from support import benchmark_baselines, oracles", peer
        turns = [(*timed(*own), *timed(*other)) for _ in range(5)]
        chance, seconds, expected, peers = map(median, zip(*turns, strict=True))
        if abs(chance - expected) > 1e-9:
            sys.exit(f"{name}: tourney says {chance}, and Icepool {expected}")
        print(f"{name:28}odds {seconds:.3f} s, Icepool {peers:.3f} s", flush=True)
    return ()


def beside():
    """This version and another take turns. Each ratio is the median of three."""
    if not (python := os.environ.get("TOURNEY_OTHER")):
        print("TOURNEY_OTHER is not set, so no other version is measured")
        return
    once("run joust", python=python)
    with tempfile.TemporaryDirectory() as folder:
        (six := Path(folder, "six.csv")).write_text(SIX)
        for label, command in {
            "solve joust": "solve joust A:str=13 B",
            "compare joust-5e": "compare joust-5e --set lance_limit=3",
            "a table of pairings": f"odds joust --roster {shlex.quote(str(KNIGHTS))}",
            "10,000 tournaments": "simulate joust --runs 10000 --seed 1",
            "six who play their best": f"run joust --seed 1 --roster {shlex.quote(str(six))}",
        }.items():
            pairs = [(once(command, python=python), once(command)) for _ in range(3)]
            other, own = sorted(pairs, key=lambda pair: pair[0].wall / pair[1].wall)[1]
            yield label, own, f"the other {other.wall:.2f} s: {other.wall / own.wall:.1f} times"


def odds():
    for number, case in enumerate(CASES, 1):
        yield f"odds {number}: {case['rules']}", measure(f"odds {typed(case)}", 1), ""
    for path in sorted(CONTESTS.glob("*.yaml")):
        yield f"odds {path.stem}", measure(f"odds {shlex.quote(str(path))} A", 1), ""
    with tempfile.TemporaryDirectory() as folder:
        for pairs in (50, 150):
            (path := Path(folder, "long.yaml")).write_text(f"tourney: 1\n{many_steps(pairs)}\n")
            yield f"odds of {2 * pairs} steps", once(f"odds {shlex.quote(str(path))} A"), ""


def cards():
    """Five-card draw has too many hands for exact odds, so its odds are an estimate."""
    for path in sorted(CARDS.glob("*.yaml")):
        file = shlex.quote(str(path))
        yield f"simulate {path.stem}", measure(f"simulate {file} A --seed 1", 1), "100,000 bouts"
        yield f"odds {path.stem}", measure(f"odds {file} A", 1), ""


def checked():
    """Exact answers in CPU time, by turns with another version. A ratio is the median of three."""
    if not (python := os.environ.get("TOURNEY_OTHER")):
        print("TOURNEY_OTHER is not set, so no other version is measured")
        return
    once("odds joust A", python=python)
    commands = {f"odds {n}: {c['rules']}": f"odds {typed(c)}" for n, c in enumerate(CASES, 1)}
    for path in sorted(CONTESTS.glob("*.yaml")):
        commands[f"odds {path.stem}"] = f"odds {shlex.quote(str(path))} A"
    commands["a table of pairings"] = f"odds joust --roster {shlex.quote(str(KNIGHTS))}"
    commands["compare joust-5e"] = "compare joust-5e --set lance_limit=3"
    commands |= {f"solve {duel.split()[0]}": f"solve {duel}" for duel in DUELS}
    for label, command in commands.items():
        pairs = [(once(command, python=python), once(command)) for _ in range(3)]
        other, own = sorted(pairs, key=lambda pair: pair[1].cpu / pair[0].cpu)[1]
        yield label, own, f"{own.cpu / other.cpu:.2f} times the other's CPU time"


def solving():
    for duel in ("foot A:str=18 B", "joust-5e A:str=18 B:str=14", "joust-5e --set lance_limit=3"):
        yield f"solve {duel.split()[0]}", measure(f"solve {duel}", 1), duel


def waits():
    """Every command on every shipped contest and example. It needs Linux, and is long."""
    script = Path(__file__).parent / "support" / "benchmark_waits.py"
    alone = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, script], env=alone, check=True)
    return ()


def playing():
    """64 knights, four of them players' characters, with Enter pressed at every prompt."""
    with tempfile.TemporaryDirectory() as folder:
        roster, save = Path(folder, "roster.csv"), Path(folder, "game.save")
        roster.write_text("name,player\n" + "".join(f"K{n},{'P' * (n < 4)}\n" for n in range(64)))
        arguments = ["play", "joust", "--seed", "1", "--roster", roster, "--save", save]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        waits, said = [], b""
        with subprocess.Popen([sys.executable, "-m", "tourney", *arguments], **pipes) as game:
            while b"Champion" not in said:
                began, said = time.perf_counter(), b""
                game.stdin.write(b"\n" * bool(waits))
                while not said.endswith(b"> "):
                    said += game.stdout.read(65536) or sys.exit("tourney play stopped early")
                waits.append(time.perf_counter() - began)
            game.communicate()
        waits = sorted(waits[1:])
        times = f"median {median(waits):.3f} s, slowest {waits[-1]:.3f} s"
        print(f"{len(waits)} prompts: {times}")
        yield (
            "resume a finished game",
            measure(f"play --resume {shlex.quote(str(save))}"),
            "",
        )


def has_a_browser():
    if not (found := find_spec("playwright") and shutil.which("chromium")):
        print("playwright or chromium is not installed, so this is skipped")
    return found


def workbench():
    """From an edit to its card's new words and to the new odds, timed within Chromium."""
    if has_a_browser():
        from support.benchmark_workbench import time_edits

        time_edits()
    return ()


def versions():
    return list(filter(None, [sys.executable, os.environ.get("TOURNEY_OTHER")]))


def table():
    """From a tap to the screens that it changes, by turns with any other version."""
    if has_a_browser():
        from support.benchmark_table import time_taps

        time_taps(versions())
    return ()


def taps():
    """The server's CPU time for a tap at a table of 14 screens, by turns with any other version."""
    script = Path(__file__).parent / "support" / "benchmark_taps.py"
    turns = [
        [json.loads(subprocess.check_output([python, script])) for python in versions()]
        for _ in range(3)
    ]
    for name, figure in {"median": median, "mean": mean, "slowest": max}.items():
        own, *other = (median(map(figure, runs)) for runs in zip(*turns, strict=True))
        ratio = f", {own / other[0]:.2f} times the other's" if other else ""
        print(f"the {name} tap: {1000 * own:.0f} ms of CPU time{ratio}")
    return ()


def site():
    """Until the odds for a changed dial are drawn, since those that it opens with are built in."""
    if not has_a_browser() or "TOURNEY_SITE" not in os.environ:
        print("the site needs TOURNEY_SITE: a folder that .ci/site has built")
        return ()
    from support.browser import chromium
    from support.site import file_server

    def visit(profile, ratio, odds):
        page, began = profile.new_page(), time.perf_counter()
        page.goto(server.address)
        page.locator("#rooms").get_by_role("link", name="Rules").click()
        page.locator("#form").get_by_label("Unhorse ratio", exact=True).fill(ratio)
        usable = time.perf_counter() - began
        page.wait_for_selector(f"#odds:not(.stale):has-text('{odds}')", timeout=60_000)
        waits = usable, time.perf_counter() - began, sum(server.sent) / 1e6
        server.sent.clear()
        page.close()
        return waits

    with file_server() as server, chromium() as browser:
        profiles = (browser.new_context() for _ in range(3))
        runs = [(visit(each, "2.5", "40.1%"), visit(each, "2.2", "56.0%")) for each in profiles]
    for which, visits in zip(("first", "later"), zip(*runs, strict=True), strict=True):
        usable, odds, size = map(median, zip(*visits, strict=True))
        print(f"a {which} visit: a dial in {usable:.1f} s, its odds in {odds:.1f} s, {size:.1f} MB")
    return ()


MEASUREMENTS = {
    function.__name__: function
    for function in (
        starting,
        large,
        largest,
        scaling,
        checking,
        mixing,
        bouts,
        turns,
        festival,
        fields,
        icepool,
        beside,
        odds,
        cards,
        checked,
        solving,
        waits,
        playing,
        workbench,
        table,
        taps,
        site,
    )
}


def picture():
    if has_a_browser():
        from support.benchmark_workbench import take_picture

        take_picture(Path(__file__).parents[1] / "docs" / "workbench.png")


def main(names):
    if names == ["picture"]:
        picture()
        return
    if not set(names) <= set(MEASUREMENTS):
        sys.exit(f"the measurements are: {', '.join(MEASUREMENTS)}")
    with tempfile.TemporaryDirectory() as cache:
        # An installed package has its bytecode ready, whatever this shell's settings are.
        os.environ["PYTHONPYCACHEPREFIX"] = cache
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        once("run joust")
        once("check joust")
        print(f"{'':28}{'wall s':>8}{'CPU s':>8}{'MB':>6}")
        for name in names or MEASUREMENTS:
            for label, (wall, cpu, megabytes), note in MEASUREMENTS[name]():
                print(f"{label:28}{wall:8.2f}{cpu:8.2f}{megabytes:6.0f}  {note}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
