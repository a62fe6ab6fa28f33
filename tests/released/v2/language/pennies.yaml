tourney: 1
bout:
  hand: {secret: yes, choose: [odd, even]}
  matched: {when: (hand == foe.hand) == (seat == 1), win: yes}
