tourney: 1
extends: toss.yaml
options: {early: 2}
tournament:
  open: {format: swiss, rounds: 2, tie_breaks: [buchholz, draws], advance: 4, options: {throws: early}}
  bridge: {format: winner stays on, rounds: 2, advance: 2}
  final: {format: knockout, options: {throws: early + 1}}
