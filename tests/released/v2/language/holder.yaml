tourney: 1
extends: toss.yaml
tournament:
  bridge: {format: winner stays on, rank_by: last holder}
