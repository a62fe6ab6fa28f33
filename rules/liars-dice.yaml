tourney: 1
name: Liar's Dice
about: >
  Everyone hides their dice and bids on how many of a face there are under all the cups. Raise
  the bid or call it a lie. Whoever is wrong loses a die.

options:
  starting_dice: {default: 3, range: 1 to 6, about: Dice in each cup at the start}
  ones_wild: {default: yes, about: Whether a 1 counts as every face}

contestant:
  name: {npc: Honest $name}
  tactic: steady

counters:
  dice: {start: starting_dice}
  bidder: {type: contestant, shared: yes}
  loser: {type: contestant, shared: yes}
  bid_quantity: {shared: yes}
  bid_face: {shared: yes}

formulas:
  in_play: sum(everyone.dice)
  held(number): count(cup where cup == number or (ones_wild and cup == 1))
  likely(number): held(number) + sum(others.dice) / (3 if ones_wild and number > 1 else 6)

seats: 2 to 6
bout:
  round:
    repeat: forever
    steps:
      clear: {set: {bidder: nobody, bid_quantity: 0, bid_face: 0}, quiet: yes}
      cup:
        explain: Roll a d6 for each of your Dice, and show nobody until the Bidding is over.
        secret: until bidding
        roll: (dice)d6
      bidding:
        repeat: forever
        steps:
          turn:
            turns: from loser
            steps:
              call:
                when: bidder != nobody
                choose: [yes, no]
                allow: call or bid_quantity < in_play or bid_face < 6
                otherwise: no
                ask: Do you call $bidder a liar?
              called: {when: call, say: $name calls $bidder a liar, end: bidding}
              bid:
                choose: {quantity: 1 to in_play, face: 1 to 6}
                allow: quantity > bid_quantity or (quantity == bid_quantity and face > bid_face)
                ask: How many dice, under all the cups, do you say show which face?
                set: {bidder: me, bid_quantity: quantity, bid_face: face}
                say: $name bids $quantity showing $face
      reveal:
        who: bidder
        set:
          found: sum(everyone.held(bid_face))
        first:
          truth:
            explain: If as many are Found as were bid, or more, whoever called is the Loser.
            when: found >= bid_quantity
            set: {loser: next}
            say: The cups hold $found, so $name spoke true
          lie:
            set: {loser: me}
            say: The cups hold $found, so $name is caught out
      forfeit: {who: loser, add: {dice: -1}, say: $name gives up a die}
      empty_cup: {when: dice == 0, say: $name leaves the table, lose: out of dice}

tactics:
  steady:
    about: Bids a die short of what it expects. Calls a bid that is more than a die over, or impossible
    call: bid_quantity > min(likely(bid_face) + 1, held(bid_face) + sum(others.dice))
    bid:
      prefer:
        - highest min(likely(face) - quantity, 1)
        - highest quantity
  suspicious:
    about: Calls as soon as a bid is a die over what it expects
    call: bid_quantity >= likely(bid_face) + 1
  bold:
    about: Bids as much as it expects
    bid: {prefer: [quantity <= likely(face), lowest abs(likely(face) - quantity)]}

tournament:
  tables: {format: heats, size: 4}

examples:
  ones_are_wild:
    options: {starting_dice: 2}
    given:
      Ann: {cup: 4 1, bid: 3 4}
      Bob: {cup: 4 6, call: yes}
    expect:
      Ann: {truth: yes, found: 3, dice: 2}
      Bob: {dice: 1}
  a_lie_costs_the_last_die:
    options: {starting_dice: 1, ones_wild: no}
    given:
      Ann: {cup: 1, bid: 1 5}
      Bob: {cup: 2, call: yes}
    expect:
      Ann: {lie: yes, empty_cup: yes}
      Bob: {won: yes}
  the_first_bid_is_no_great_gain:
    given: {Ann: {}, Bob: {}}
    chances:
      Ann: {won: 43% to 57%, truth: 35% to 55%}
