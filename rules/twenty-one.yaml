tourney: 1
name: Twenty-One
about: >
  Draw cards toward 21 from a pack of your own, and show nobody. Court cards count 10, and an ace
  1 or 11. Then each total is shown, as 0 if it has gone over, and the best scores a point.

options:
  points_to_win: {default: 2, range: 1 or more, about: Hands that win the game}
  limit: {default: 21, range: 21 to 31, about: The most that a hand may be worth}

contestant:
  name: {npc: Lucky $name}
  tactic: steady

counters:
  points: 0
  pack: {holds: standard pack, start: all}    # one each; add  shared: yes  for one in all
  hand: {holds: standard pack, secret: yes}

formulas:
  pips: sum(min(hand.value, 10))
  total: pips + 10 if 1 in hand.value and pips + 10 <= limit else pips

seats: 2 to 6
bout:
  round:
    repeat: forever
    steps:
      shuffle: {set: {pack: all, hand: none}, quiet: yes}
      deal: {draw: 2 from pack, add: {hand: deal}}
      drawing:
        repeat: forever
        until: not twist
        steps:
          twist:
            explain: Ask for another card, or stand. With $limit or more you must stand, and need not say why.
            choose: [yes, no]
            allow: not twist or total < limit
            ask: Another card?
          card: {when: twist, draw: pack, add: {hand: card}, say: $name takes a card}
      showdown:
        first:
          bust: {when: total > limit, set: {shown: 0}, say: $name is bust with $hand}
          standing: {set: {shown: total}, say: $name makes $total with $hand}
      best_hand:
        when: shown > max(others.shown)
        add: {points: 1}
        say: $name takes the hand
      victory: {when: points >= points_to_win, win: yes}

tactics:
  steady:
    about: Stands within 4 of the limit, or within 3 against several rivals
    twist: total < limit - (4 if count(others) == 1 else 3)
  cautious: {about: Stands within 6 of the limit, twist: total < limit - 6}
  bold: {about: Stands within 2 of the limit, twist: total < limit - 2}

tournament:
  tables: {format: heats, size: 4}

examples:
  an_ace_counts_eleven_and_a_bust_nothing:
    options: {points_to_win: 1}
    given:
      Ann: {deal: ace_of_spades seven_of_clubs, twist: no}
      Bob: {deal: king_of_hearts five_of_clubs, twist: yes, card: nine_of_clubs}
    expect:
      Ann: {shown: 18, best_hand: yes, won: yes}
      Bob: {bust: yes}
  equal_players_are_level:
    given: {Ann: {}, Bob: {}}
    chances:
      Ann: {won: 45% to 55%, bust: 50% to 70%}
