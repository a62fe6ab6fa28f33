"""Random rule files like `Author`'s, with dice small enough to enumerate. Many have a fault."""

import json

import tourney
from support.random_rule_files import Author
from support.unchecked_rules import as_rules, load_bytes
from tourney.analysis.bout_odds import Matchup

_ROLLS = "d2|d2|d3|2d2|3d2kh1|2d2dl1|d3ro1|d3rr1|d(power)|(power - 1)d2|successes(2d2 > wounds)"
_ROLLS += "|dF|2d2min2|2d2kh(power - 1)|d3ro<=2|d2 + die"
_OF_OTHERS = {
    "number": ["sum(others.{})", "max(everyone.{})", "count(everyone where everyone.{0} > {0})"],
    "flag": ["any(others.{})", "all(everyone.{})"],
}


class Miniaturist(Author):
    """Keeps the dice small, and has the steps read each other's values as often as it can."""

    def __init__(self, random, seats):
        super().__init__(random)
        self.seats, self.settled = seats, []
        self.words |= {"roll": _ROLLS.split("|"), "dice": ["d2", "die", "d2+d3"]}

    def __getitem__(self, kind):
        pick, chance = self.random.choice, self.random.random()
        names = [word for word in self.words[kind] if word[0] in "sv" and word.isalnum()]
        names = names[-3:] * 2 + {"number": ["points", "wounds"], "flag": ["hurt"]}.get(kind, [])
        if kind == "roll":
            forms = ["{0}"] * 4 + ["{0} + {1}", "({0} if {2} else {1})", "max({0}, d2)"]
            return pick(forms).format(pick(self.words[kind]), self["number"], self["flag"])
        if kind == "flag" and chance > 0.55:
            return f"({self['number']} {pick(['<', '>=', '!='])} {self['number']})"
        if kind in _OF_OTHERS and chance < 0.25:
            names = [name for name in names if name[0] not in "sv" or name in self.settled]
            return pick(_OF_OTHERS[kind] + ["foe.{}"] * 4 * (self.seats == 2)).format(pick(names))
        if kind == "number" and chance > 0.9:
            return f"({self[kind]} {pick('+-')} {self[kind]})"
        return pick(names) if names and chance < 0.5 else super().__getitem__(kind)

    def rule(self, loops, case):
        before = {kind: list(words) for kind, words in self.words.items()}
        if not case:
            self.settled = [*before["number"], *before["flag"]]
        name, rule = super().rule(loops, case)
        if rule.get("repeat") == 2 and self.random.random() < 0.5:
            rule |= {"repeat": "forever", "until": f"{rule['until']} or {name} > power - 1"}
        if "allow" in rule:
            made = rule.get("assign", [name])[0]
            spare = {"paints": f"{made} == red", "1 to 3": f"{made} == 2"}
            rule["allow"] += " or " + spare.get(str(rule.get("choose")), "yes")
        if (case or "when" in rule) and self.random.random() < 0.8:
            self.words = before
        if "from" in rule:
            rule["from"] = ["d2", "d3"]
        if "assign" in rule and "roll" in rule:
            rule["roll"] = self.random.choice(["2d2", "3d2dl1"])
        if "steps" not in rule:
            counters = ["points", "points", "pot", "wounds", "scars"]
            counters += ["foe.wounds", "foe.points", "foe.scars"] * (self.seats == 2)
            counters += [f"{name}.wounds"] * 9 * (rule.get("choose") == "foes")
            rule |= self.maybe(0.4, add={self.random.choice(counters): self["number"]})
            # A rule that is reported on keeps rows apart, and so could hide a wrong merger.
            rule |= self.maybe(0.7, quiet="yes")
            rule |= self.maybe(0.1 * bool(loops and not case), everyone="yes")
        return name, rule

    def file(self):
        whole = super().file()
        whole["contestant"]["die"] = "d3"
        whole["counters"] |= {"scars": {"start": "power"}, "wounds": {"carry": "yes", "max": 3}}
        whole["bout"] |= self.rules()
        whole["afterwards"]["placed"] = {"add": {"scars": "place"}}
        whole["winner"] = ["highest points", whole["winner"], f"lowest {self['number']}"]
        return whole | {"tourney": 1, "seats": 2 if self.seats == 2 else "2 to 3"}


def made_up(random):
    """A rule file's text and a bout under it, which is None if the file has a mistake."""
    seats = random.choice([2, 2, 3])
    text = json.dumps(Miniaturist(random, seats).file())
    try:
        rules = load_bytes(text.encode(), "rules.yaml")
    except tourney.TourneyError:
        return text, None
    make = as_rules(rules).entrant
    field = [make("Ann"), make("Bob", power=3, brave=False), make("Cat", power=1, hue="blue")]
    return text, Matchup(rules, field[:seats])
