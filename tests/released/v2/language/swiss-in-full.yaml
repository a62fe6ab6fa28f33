tourney: 1
extends: toss.yaml
tournament:
  open: {format: swiss, rounds: 5}
