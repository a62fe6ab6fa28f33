# A short bout with many draws, for each format to build on.
tourney: 1
name: Toss
options:
  throws: {default: 1, range: 1 or more}
  hot: no
contestant:
  skill: {default: 0, range: 0 to 20, npc: d2 - 1}
counters:
  points: 0
  league: 0
  scars: {carry: yes, report: has $scars scars}
bout:
  round:
    repeat: throws
    steps:
      toss: {roll: d3 + skill, add: {points: toss}}
  heat: {roll: d20}
  scarred: {when: heat >= 16, add: {scars: 1}}
  fainted: {when: hot and heat <= 3, out: fainted}
afterwards:
  table:
    add:
      league: 3 if won else 1 if drew else 0
