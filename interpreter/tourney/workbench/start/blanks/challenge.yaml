tourney: 1
name: My challenge
challenge: yes                    # the party succeeds or fails together

options:                          # each of these gets a dial
  difficulty: {default: 12, about: What an Effort must reach}
  successes_needed: {default: 4, range: 1 or more, about: Successes that win through}
  failure_limit: {default: 3, range: 1 or more, about: Failures that end the attempt}

contestant:                       # the roster's columns
  skill: {default: 0, range: -5 to 10, npc: d4}

counters:
  successes: {shared: yes}
  failures: {shared: yes}

seats: 1 to 6

bout:
  round:
    repeat: forever
    steps:
      turn:
        turns: seat order
        steps:
          effort:
            roll: d20 + skill
          outcome:
            first:
              headway:
                when: effort >= difficulty
                add: {successes: 1}
                say: $name makes headway
              setback:
                add: {failures: 1}
                say: $name falls short
          through:
            when: successes >= successes_needed
            win: yes
          beaten:
            when: failures >= failure_limit
            end: bout
