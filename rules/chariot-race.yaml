tourney: 1
name: The Chariot Race
about: >
  First past the post wins. Each turn, drive safely, whip the team on, or ram a rival who is ahead.
  Damage slows a chariot, and too much wrecks it.

options:
  length: {default: 35, range: 1 or more, about: Distance to the post}
  difficulty: {default: 10, about: What Handling must reach under the whip}
  whip_gain: {default: 4, range: 0 or more, about: Distance gained by the whip}
  ram_loss: {default: 7, range: 0 or more, about: Distance lost by a rammed chariot}
  damage_limit: {default: 3, range: 1 to 6, about: Damage that wrecks a chariot}

contestant:
  name: {npc: Swift $name}
  dexterity: {default: 10, range: 1 to 30, also: [dex], npc: 2d6 + 6}
  strength: {default: 10, range: 1 to 30, also: [str], npc: 2d6 + 6}
  tactic: steady

counters:
  distance: {min: 0}
  damage: 0

formulas:
  bonus(score): floor((score - 10) / 2)

seats: 2 to 8
survivor: wins
bout:
  round:
    repeat: forever
    steps:
      turn:
        turns: random
        steps:
          move:
            choose: [drive, whip, ram]
            allow: move != ram or any(foes.distance > distance)
            ask: Do you drive on safely, risk the whip, or ram a rival who is ahead?
          handling:
            when: move == whip
            roll: d20 + bonus(dexterity)
            first:
              surged: {when: handling >= difficulty, add: {distance: whip_gain}, say: $name's team surges}
              skidded: {add: {damage: 1}, say: $name skids into the wall}
          ramming:
            when: move == ram
            steps:
              rival: {choose: foes, allow: rival.distance > distance, ask: "Whom do you ram?"}
              swerve: {who: rival, roll: d20 + bonus(dexterity)}
              shove:
                roll: d20 + bonus(strength)
                first:
                  rammed:
                    when: shove >= rival.swerve
                    add: {rival.distance: -ram_loss}
                    say: $name forces $rival wide
                  dodged: {add: {damage: 1}, say: $rival swerves and $name hits the barrier}
          wrecked: {when: damage >= damage_limit, say: $name's chariot breaks apart, lose: wrecked}
          pace:
            roll: max(1, 2d6 - damage)
            add: {distance: pace}
            say: $name thunders on
          finished: {when: distance >= length, say: $name is first past the post, win: yes}
winner: highest distance

tactics:
  steady:
    about: Drives when leading or one Damage from a wreck. Otherwise rams a lone rival, and whips against several
    move:
      first:
        careful: {when: distance > max(foes.distance) or damage + 1 >= damage_limit, pick: drive}
        duel: {when: count(foes) == 1, pick: ram}
        chase: {pick: whip}
    rival: {prefer: highest rival.distance}
  cautious: {about: Always drives, move: drive}
  bold: {about: Always whips, move: whip}
  ruthless:
    about: Rams the leader unless it is one Damage from a wreck
    move: {when: damage + 1 < damage_limit, prefer: [move == ram, move == whip]}

tournament:
  heats: {format: heats, size: 4}

examples:
  a_ram_sets_the_leader_back:
    given:
      Ann: {move: whip, handling: 10, pace: 4 4, swerve: 12}
      Bob: {strength: 14, move: ram, shove: 10, pace: 3 3}
    expect:
      Ann: {surged: yes, distance: 5}
      Bob: {rammed: yes, distance: 6}
  damage_slows_and_then_wrecks:
    given:
      Ann: {move: whip, handling: 9, pace: 4 4, swerve: 12}
      Bob: {damage: 2, move: ram, shove: 11}
    expect:
      Ann: {skidded: yes, distance: 7, won: yes}
      Bob: {dodged: yes, wrecked: yes}
  first_past_the_post:
    given:
      Ann: {distance: 30, move: drive, pace: 2 3}
      Bob: {distance: 34}
    expect:
      Ann: {finished: yes, won: yes}
  equal_drivers_are_level:
    given: {Ann: {}, Bob: {}}
    chances:
      Ann: {won: 44% to 56%, rammed: 55% to 75%}
      average length: 6 to 7
