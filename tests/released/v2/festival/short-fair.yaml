tourney: 1
extends: fair.yaml
contests:
  butts: {remove: yes}
  foot: {before: bridge, options: {blows_to_win: 1}}
