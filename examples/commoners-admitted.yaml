# Anyone with the right equipment may ride.
tourney: 1
extends: joust
name: The Open Joust
requirements:
  birth: {remove: yes}
