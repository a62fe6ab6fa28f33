tourney: 1
teams: {size: 2}
counters:
  points: {shared: team}
  renown: {shared: team, carry: yes}
bout:
  wind: {roll: d4, shared: team, add: {points: wind}}
  pull: {roll: d6}
  heave: {shared: team, add: {points: sum(team.pull) + count(team)}}
  cheer: {when: pull == max(team.pull), add: {renown: 1}}
winner: highest points
