"""Generates small random rule files, and can put mistakes into them."""

import json
from importlib.resources import files

import tourney
from support.unchecked_rules import as_rules, load_bytes

ODD = [
    *(None, "", " ", [], {}, [[]], [None], ["a", "a"], [1, "big"], {"a": None}, {"when": "yes"}),
    *(0, -1, 2.5, 10**15, -(10**15), 10**30, "1/3", "0.0000000001", "1 / 0", "7 to 4", "1 to 9999"),
    *("yes", "no", "forever", "random", "gm", "foes", "foe", "me", "red", "$", "${", "${1 / 0}"),
    *("d0", "0d6", "1000d10000", "d1!", "d2rr1!", "4d6kh9", "4d6dl9", "2d6+999999", "until s1"),
    *("name", "kit", "points", "highest die", "lowest hue", "(", "'", "x y", "é", "2 or less"),
]
_WORDS = {
    "number": "0|1|2|3|-1|0.5|power|rate|points|pot|wounds|count(foes)|average(die)|edge",
    "flag": "yes|no|brave|is_player|hurt|rope in kit|name == 'Ann'",
    "label": "red|blue|hue|mood",
    "dice": "d6|2d4+1|die|weapon(hue)|d4+d6-1|2d4kh1",
    "roll": "d6|2d4|3d6kh2|d4!|d6ro1|d6rr1|die|(power)d6|d(power + 2)|successes(3d6 > 3)"
    "|2d4!!kh1|3dF|2d6min3|d6ro<=2|d6!(>=5)|3d4kh(power)|d(power + 2)!|(die)ro1",
}
_FORMS = {
    "number": "({number} + {number})|({number} - {number})|{number} * {number}|{number} / 2"
    "|{number} / {number}|floor({number})|round({number})|min({number}, {number})"
    "|remainder({number}, 3)|({number} if {flag} else {number})|worth({label}, {number})"
    "|sum(others.points where {flag})|max(everyone.{own})|sum(foes.{own})",
    "flag": "({number} < {number})|({number} == {number})|({flag} and {flag})|(not {flag})"
    "|({flag} or {flag})|({label} == hue)|any(foes.points > {number})|({number} in [1, 2])",
    "label": "shade({number})|({label} if {flag} else {label})",
    "dice": "({dice} if {flag} else {dice})|({dice} if {flag} else 1)|weapon({label})",
    "roll": "{roll} + {number}|max({roll}, {roll})|({roll} if {flag} else {roll})|{dice}"
    "|({number})d4|weapon(shade({roll}))",
}
_OF_POOLS = ["successes({} > 1)", "highest_die({}, 2)", "lowest_die({})", "largest_set({})"]


def _schema_keys():
    def keys(node):
        if isinstance(node, dict):
            yield from node.get("properties", ())
            for part in node.values():
                yield from keys(part)

    text = files("tourney.schemas").joinpath("rules.schema.json").read_text(encoding="utf-8")
    return sorted(set(keys(json.loads(text))))


KEYS = _schema_keys()


class Author:
    def __init__(self, random):
        self.random, self.steps, self.decisions = random, 0, {}
        self.words = {kind: words.split("|") for kind, words in _WORDS.items()}
        self.words |= {"own": ["points", "power", "wounds", "edge"], "rolled": []}

    def maybe(self, chance, **settings):
        return settings if self.random.random() < chance else {}

    def __getitem__(self, kind):
        if kind in _FORMS and self.random.random() < 0.35:
            return self.random.choice(_FORMS[kind].split("|")).format_map(self)
        return self.random.choice(self.words[kind])

    def rules(self, loops=(), cases=False):
        return dict(self.rule(loops, cases) for _ in range(self.random.randint(1, 3)))

    def rule(self, loops, case):
        self.steps += 1
        name, pick = f"s{self.steps}", self.random.choice
        rule = self.maybe(0.3, when=self["flag"])
        if not case and len(loops) < 3 and self.random.random() < 0.3:
            repeated = {"repeat": f"clamp(floor({self['number']}), 0, 3)"}
            rule |= pick([{}, repeated, {"repeat": 2, "until": self["flag"]}, {"turns": None}])
            if "turns" in rule:
                rule["turns"] = pick(["seat order", f"highest {self['number']}"])
            return name, rule | {"steps": self.rules((*loops, name))}
        spare = pick([1, self["number"]])
        made, kind = self.opening(name, rule)
        self.words[kind] += made
        if "roll" in rule and name in made:
            self.words["rolled"].append(name)
            self.words[kind].append(pick(_OF_POOLS).format(name))
        if "when" in rule and kind == "number" and made[:1] == [name]:
            rule |= self.maybe(0.5, otherwise=spare)
        value, kind = f"v{self.steps}", pick(["number", "flag", "label", "dice"])
        if self.random.random() < 0.3:
            rule["set"] = {value: self[kind]} | self.maybe(0.3, hurt=self["flag"])
            self.words[kind].append(value)
        rule |= self.maybe(0.4, add={pick(["points", "pot", "wounds"]): self["number"]})
        if not case and self.random.random() < 0.2:
            rule["first"] = self.rules(loops, cases=True)
        rule |= self.maybe(0.3, say=f"$name ${{{self[kind]}}}")
        endings = [{"win": "yes"}, {"lose": "felled"}, {"out": "yes"}]
        endings += [{pick(["leave", "end"]): loop} for loop in loops]
        rule |= self.maybe(0.15, **pick(endings))
        return name, rule | self.maybe(0.05, shared="yes") | self.maybe(0.1, secret="yes")

    def opening(self, name, rule):
        """Adds a roll or a decision, and says which values it makes and of what kind."""
        pick, pair = self.random.choice, [f"{name}a", f"{name}b"]
        settings, made, kind = pick(
            [
                ({}, [], "number"),
                ({"roll": self["roll"]}, [name, f"natural({name})"], "number"),
                ({"roll": self["roll"], "advantage": self["flag"]}, [name], "number"),
                ({"roll": pick(["2d6", "3d4ro1", "4d6dl1"]), "assign": pair}, pair, "number"),
                ({"assign": pair, "from": [self["dice"], "d8"]}, pair, "dice"),
                ({"choose": pick(["paints", ["red", "blue"]])}, [name], "label"),
                ({"choose": pick(["1 to 3", "0 to power", [1, 2.5]])}, [name], "number"),
                ({"choose": "foes"}, [f"{name}.power"], "number"),
            ]
        )
        if not settings and self.words["rolled"]:
            which = pick(["{}", "{} == 1", "{} < power"]).format(self["rolled"])
            settings = self.maybe(0.7, reroll=which, **self.maybe(0.3, up_to=1))
        rule |= settings
        if "choose" in rule or "assign" in rule:
            wish = f"{made[0]} == red" if kind == "label" else f"highest {made[0]}"
            plans = [{"prefer": [wish]}, {"when": self["flag"], "prefer": wish}, "random"]
            if kind == "label":
                plans += [self["label"], {"mix": {"red": self["number"], "blue": 1}}]
            self.decisions[name] = pick(plans)
            rule |= self.maybe(0.2, peek=self["flag"]) | self.maybe(0.1, allow=self["flag"])
        return made, kind

    def file(self):
        return {
            "options": {"rate": {"default": 1.5, "range": "0 to 9", "fractions": "yes"}},
            "contestant": {
                "power": {"default": 2, "range": "1 to 4", "npc": "d4"},
                "brave": {"default": "yes", "npc": "d2 == 1"},
                "hue": {"default": "red", "one_of": ["red", "blue"], "npc": "shade(d4)"},
                "die": "d8",
                "kit": ["rope"],
            },
            "requirements": {"fit": {"need": "power > 0", "otherwise": "has $power"}},
            "tables": {
                "shade": {"2 or less": "red", "2.1 or more": "blue"},
                "weapon": {"red": "d4", "blue": 2},
                "worth": {"columns": ["1 or less", "2+"], "red": [1, 2], "blue": ["rate", 0]},
            },
            "menus": {"paints": {"red": {"cost": 1}, "blue": {"also": "azure"}}},
            "counters": {
                "points": {"min": 0, "max": "10 * power"},
                "pot": {"shared": "yes"},
                "wounds": {"carry": "yes", "report": "has $wounds"},
                "hurt": {"start": "no", "carry": "yes"},
                "mood": {"one_of": ["red", "blue"]},
            },
            "formulas": {"edge": "power - wounds"},
            "seats": "2 to 3",
            **self.maybe(0.2, survivor="plays on"),
            "bout": self.rules(),
            "winner": f"highest {self['number']}",
            "afterwards": {"prize": {"when": "won", "add": {"points": self["number"]}}},
            "ceremony": {"crown": {"when": "champion", "roll": "d6", "say": "$name $crown"}},
            "tactics": {"usual": self.decisions},
            "tournament": {
                "pool": {"format": "round robin", "advance": 2, "deciders": 1},
                "final": {"format": "knockout", "deciders": 1},
            },
        }


def _slots(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from _slots(node[key])


def rule_file(random, slips):
    """The text of a random rule file. Each of the `slips` replaces a value or adds a key."""
    author = Author(random)
    document = author.file()
    for _ in range(slips):
        node, key = random.choice(list(_slots(document)))
        if isinstance(node, dict) and random.random() < 0.4:
            key = random.choice(KEYS)
        plausible = author[random.choice(list(_WORDS))]
        node[key] = json.loads(json.dumps(random.choice([*ODD, *[plausible] * 15])))
    return json.dumps({"tourney": 1, **document}, indent=1, ensure_ascii=False)


def outcome(text):
    """Runs a rule file in every way. Gives "ran", or the code of a located error."""
    try:
        ruleset = load_bytes(text.encode(errors="surrogatepass"), "rules.yaml")
        rules = as_rules(ruleset)
        names = ("Ann", "Bob", "Cat")[: ruleset.seats.high]
        if len(names) in ruleset.seats:
            rules.bout(*map(rules.entrant, names), seed=1).text()
        held = rules.run(fill=4, seed=1)
        held.text(verbose=True)
        json.dumps(held.data(), allow_nan=False)
    except tourney.TourneyError as refusal:
        errors = [problem for problem in refusal.problems if problem.severity == "error"]
    else:
        return "ran"
    for problem in errors:
        assert problem.place.file == "rules.yaml"
        assert problem.place.line or problem.code == "too-few" or not text.strip(), problem
    return errors[0].code
