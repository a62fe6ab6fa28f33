"""A bout with many steps, each pair of which has a rule that may or may not happen."""


def many_steps(pairs):
    lines = ["counters: {points: 0}", "bout:"]
    for n in range(pairs):
        lines.append(f"  heave{n}: {{roll: d6, add: {{points: heave{n}}}}}")
        lines.append(f"  ahead{n}: {{when: heave{n} > foe.heave{n}, add: {{points: 1}}}}")
    return "\n".join(lines)
