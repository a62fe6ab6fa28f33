# Formulas, optional columns, labels that name a value, mixed tables, otherwise, end, and a loop's count.
tourney: 1
options:
  sides: {default: 6, one_of: [4, 6, 8]}
contestant:
  strength: {default: 2, range: 0 to 5, npc: d4}
  wits: {default: 1, range: 0 to 5, npc: d4}
  sheet_luck: {optional: yes, heading: luck, also: [fortune]}
requirements:
  whole: {need: wounds < 9, otherwise: is hurt, explain: Be whole.}
counters:
  points: 0
  wounds: {carry: yes}
formulas:
  might: strength - wounds
  reeling: {is: wounds >= 2, about: Too hurt to hit hard, explain: Two wounds set you reeling.}
  blow: d(sides) + might
tables:
  margins:
    columns:   [result, penalty, harm]
    0 to 4:    [graze,  0,       d4]
    5 or more: [wound,  2,       d8]
  armour: {1: strength, 2: wits}
bout:
  sheet:
    formulas:
      edge: sheet_luck + 1 if given(sheet_luck) else -wounds
  round:
    repeat: 4
    steps:
      approach: {choose: [strength, wits], secret: yes}
      swing:
        explain: Roll a d$sides, and add your Might.
        roll: blow + approach + edge - foe.approach
        disadvantage: reeling
      side: {roll: d2}
      cut:
        when: swing > foe.swing
        roll: margins(swing - foe.swing, harm) + margins(swing - foe.swing, penalty) - foe.armour(side)
        otherwise: 0
      tally: {add: {points: cut + (1 if given(foe.sheet_luck) else 0)}}
      hurt: {when: cut > 3, add: {foe.wounds: 1}}
      halt: {when: cut > 5, end: round}
  climb:
    repeat: 5
    until: reach >= 3
    steps:
      reach: {roll: d4}
  slowness: {add: {points: -climb}}
  dusk: {when: points > 6, end: bout}
  last: {roll: d2, add: {points: last}}
