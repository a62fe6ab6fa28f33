# What the builder offers for a new step. workbench/builder/patterns/pattern_files.py describes the format.
- group: Rolls and scores
  in: step
  needs: bout
  patterns:
    plain_roll:
      title: Roll some dice
      about: Later steps can use the result, under the name that you give it.
      blanks:
        called: {title: What it is called, control: name, default: throw}
        dice: &dice
          title: The roll
          control: dice
          default: {"if bonus, not gm": d20 + <bonus>, else: d20}
      put:
        <called>: {roll: <dice>}
    higher_scores:
      title: {if foe: "Both roll, and the higher scores", else: "All roll, and the highest scores"}
      about: On a tie, nobody scores.
      needs: rivals, not turn, not gm
      blanks:
        called: {title: What the roll is called, control: name, default: effort}
        dice: *dice
        worth: &worth {title: Points that it scores, control: amount, default: 1}
      uses: &points {counters: {<points>: 0}}
      put:
        <called>: {roll: <dice>}
        <upper_hand>:
          about: Rolls higher
          when:
            if foe, together: <called> > foe.<called>
            if foe: took(foe.<called>) and <called> > foe.<called>
            if together: all(<called> > foes.<called>)
            else: all(<called> > foes.<called> where took(foes.<called>))
          add: {<points>: <worth>}
          say: $name has the upper hand
    target_number:
      title: Roll against a target number
      about: Whoever reaches the number scores.
      needs: not gm
      blanks:
        called: {title: What the roll is called, control: name, default: attempt}
        dice: *dice
        mark: {title: The number to reach, control: amount, default: 12}
        tally: &tally {title: What it adds to, from: counter}
        worth: *worth
      uses: &score {"if challenge, counter": {}, else: *points}
      put:
        <called>:
          roll: <dice>
          first:
            <made_it>:
              when: <called> >= <mark>
              add: &scores {"if challenge, counter": {<tally>: <worth>}, else: {<points>: <worth>}}
              say: $name succeeds
            <fell_short>: {say: $name falls short}
    roll_under:
      title: Roll under a skill
      about: Whoever rolls no more than their own figure scores.
      needs: not gm, not challenge
      blanks:
        called: {title: What the roll is called, control: name, default: trial}
        dice: {title: The roll, control: dice, default: d20}
        mark: {title: The most that succeeds, control: amount, default: {"if column, not bonus": <column>, else: 10}}
        worth: *worth
      uses: *points
      put:
        <called>: {roll: <dice>}
        <under>: {when: <called> <= <mark>, add: {<points>: <worth>}, say: $name succeeds}
    margin:
      title: Score by how much you win
      about: Both roll, and the higher scores the difference.
      needs: foe, together
      blanks: {dice: *dice}
      uses: *points
      put:
        <exchange>: {roll: <dice>}
        <margin>: {when: <exchange> > foe.<exchange>, add: {<points>: <exchange> - foe.<exchange>}}
    closest:
      title: The closest to a number scores
      about: Over or under makes no difference. On a tie, nobody scores.
      needs: rivals, together
      blanks:
        dice: {title: The roll, control: dice, default: 3d6}
        mark: {title: The number to aim for, control: amount, default: 12}
        worth: *worth
      uses: *points
      put:
        <cast>: {roll: <dice>, set: {<gap>: abs(<cast> - <mark>)}}
        <nearest>:
          when: {if foe: <gap> < foe.<gap>, else: all(<gap> < foes.<gap>)}
          add: {<points>: <worth>}
          say: $name is nearest
    opposed_roll:
      title: An attack, and a roll to stop it
      about: The one whose turn it is rolls, the defender rolls back, and a higher attack scores.
      recipes: [an-opposed-roll-in-a-turn]
      needs: rivals, turn, not gm
      blanks:
        dice: *dice
        answer: {title: The defender's roll, control: dice, default: d20}
        worth: *worth
      uses: *points
      put:
        if foe:
          <swing>: {roll: <dice>}
          <dodge>: {who: foe, roll: <answer>}
          <lands>: {when: <swing> > foe.<dodge>, add: {<points>: <worth>}, say: $name gets through}
        else:
          <attack>:
            when: count(foes) > 0
            steps:
              <defender>: {choose: foes, ask: "Whom do you attack?"}
              <swing>: {roll: <dice>}
              <dodge>: {who: <defender>, roll: <answer>}
              <lands>:
                when: <swing> > <defender>.<dodge>
                add: {<points>: <worth>}
                say: $name gets through
    critical:
      title: A critical hit
      about: When the dice of a roll come up high enough, before any bonus, it scores extra.
      needs: not gm
      blanks:
        thrown: &thrown {title: Which roll, from: roll}
        face: &face {title: What the dice must show at least, control: amount, default: <best>}
        tally: *tally
        worth: {title: Extra points, control: amount, default: 1}
      uses: *score
      put:
        <critical>:
          about: A critical hit
          when: natural(<thrown>) >= <face>
          stacks: yes
          add: *scores
          say: A critical hit by $name!
    fumble:
      title: A fumble
      about: When the dice of a roll come up low enough, before any bonus, it costs points.
      needs: not gm, not challenge
      blanks:
        thrown: *thrown
        face: {title: What the dice must show at most, control: amount, default: <worst>}
        cost: {title: Points lost, control: amount, default: 1}
      uses: *points
      put:
        <fumble>:
          about: Fumbles
          when: natural(<thrown>) <= <face>
          stacks: yes
          add: {<points>: -<cost>}
          say: $name fumbles
    modifier:
      title: A bonus or a penalty
      about: Adds to an earlier roll, for those whom it fits. It goes in before the roll is used.
      needs: not gm
      goes: before use
      blanks:
        changed: {title: What it adds to, from: figure}
        amount: {title: How much, about: A minus sign takes away, control: amount, default: 2}
        test: &test
          title: For whom
          control: condition
          default:
            if foe, scored: points < foe.points
            if rivals, scored: any(foes.points > points)
            if loop: <loop> == 1
            else: seat == 1
      put:
        <edge>: {when: <test>, add: {<changed>: <amount>}}
    setback:
      title: A penalty on the next roll
      about: Knocked down or off balance, they take it off that roll next time. Put it right after the roll.
      needs: loop, not gm
      blanks:
        called: {title: What the state is called, control: name, default: off_balance}
        changed: {title: Which roll, from: figure}
        test:
          title: When it befalls them
          control: condition
          default: {if roll: natural(<roll>) <= <worst>, else: <figure> <= 1}
        cost: {title: The penalty, control: amount, default: 2}
      with: {counters: {<called>: {start: no, about: Has a penalty on the next roll}}}
      put:
        <hampered>: {when: <called>, set: {<called>: no}, add: {<changed>: -<cost>}}
        <upset>: {when: <test>, set: {<called>: yes}}
    change_counter:
      title: When something happens, add to a counter
      about: Scores points, counts a foul, spends a token. It is added for each whom it happens to.
      needs: not gm
      blanks:
        called: {title: What it is called, control: name, default: reward}
        test:
          title: When
          about: Leave it empty for every time
          control: condition
          optional: yes
          default: &a_happening
            if roll: natural(<roll>) >= <best>
            if figure: <figure> >= 6
            if loop: <loop> == 1
            else: seat == 1
        tally: *tally
        amount: {title: How much, about: A minus sign takes away, control: amount, default: 1}
      put:
        <called>: {when: <test>, stacks: yes, add: {<tally>: <amount>}}
    point_to_foe:
      title: When something happens, the foe scores
      about: A slip, a foul or a fault gives points away.
      needs: foe, not gm
      blanks:
        called: {title: What it is called, control: name, default: slip}
        test:
          title: When
          control: condition
          default: {if roll: natural(<roll>) == <worst>, if figure: <figure> <= 1, else: seat == 1}
        worth: {title: Points that the foe scores, control: amount, default: 1}
        words: {title: The words, control: sentence, default: $name slips}
      uses: *points
      put:
        <called>: {when: <test>, stacks: yes, add: {foe.<points>: <worth>}, say: <words>}
    best_try:
      title: Only the best try counts
      about: The longest throw or the highest jump. The score is the best single roll so far.
      needs: not gm, not challenge
      blanks:
        called: {title: What a try is called, control: name, default: throw}
        dice: *dice
        mark: {title: The least that counts, about: Anything less is a foul, control: amount, default: 1}
      uses: *points
      put:
        <called>:
          roll: <dice>
          first:
            <no_good>: {when: <called> < <mark>, say: $name fouls}
            <best_yet>: {when: <called> > <points>, set: {<points>: <called>}, say: $name's best yet}
    world_changes:
      title: The world changes a shared counter
      about: The water rises, the fire spreads, time runs out. It happens once, however many take part.
      needs: not gm
      blanks:
        called: {title: What it is called, control: name, default: surge}
        tally: {title: What it adds to, from: shared_counter}
        amount: {title: How much, about: A number or dice. A minus sign takes away, control: amount, default: d6}
      put:
        <called>: {who: gm, add: {<tally>: <amount>}}
    roll_for_points:
      title: Roll, and score the result
      about: Whatever is rolled goes on the score.
      needs: not gm
      blanks:
        called: {title: What the roll is called, control: name, default: haul}
        dice: {title: The roll, control: dice, default: d6}
        tally: *tally
      uses: *score
      put:
        <called>:
          roll: <dice>
          add: {"if challenge, counter": {<tally>: <called>}, else: {<points>: <called>}}
    everyones_roll:
      title: One roll for everyone
      about: The wind, the ground or the mood of the crowd. Later steps can use it.
      needs: not turn, not gm
      blanks:
        called: {title: What it is called, control: name, default: weather}
        dice: {title: The roll, control: dice, default: d6}
      put:
        <called>: {shared: yes, roll: <dice>}
    narration:
      title: Say something
      about: A line for the account, which changes nothing.
      blanks:
        words: {title: The words, control: sentence, default: The crowd roars}
      put:
        <herald>: {say: <words>}

- group: Winning and losing
  in: step
  needs: bout, not gm
  patterns:
    hit_points:
      title: Lose when hit points run out
      about: Each deals damage, and whoever has none left is beaten.
      needs: rivals, not mid_choices
      blanks:
        health_at_first: {title: Hit points at the start, control: amount, default: 10}
        dice: {title: Damage, control: dice, default: d6}
        test: {title: Who deals it, about: Leave it empty for both, control: condition, optional: yes}
      uses: {counters: {<health>: {start: <health_at_first>, about: Hit points left}}}
      put:
        if foe:
          <harm>: {when: <test>, roll: <dice>, add: {foe.<health>: -<harm>}}
          <felled>: &felled
            who: {if together: "", else: everyone}
            about: Has no hit points left
            when: <health> <= 0
            lose: felled
        else:
          <victim>:
            when: count(foes) > 0
            choose: foes
            ask: Whom do you strike?
            default: {prefer: lowest <victim>.<health>}
          <harm>: {when: took(<victim>), roll: <dice>, add: {<victim>.<health>: -<harm>}}
          <felled>: *felled
    first_to:
      title: First to a score wins
      about: The bout ends as soon as somebody gets there.
      blanks:
        tally: {title: What is counted, from: counter}
        goal: {title: How many it takes, control: amount, default: 3}
      put:
        <goal_reached>:
          when:
            if foe: <tally> >= <goal> and <tally> >= foe.<tally>
            if rivals, not teams: <tally> >= <goal> and all(<tally> >= foes.<tally>)
            else: <tally> >= <goal>
          win: yes
    lead_by:
      title: First to a lead wins
      about: The bout ends as soon as somebody is far enough ahead, as in a tug of war.
      needs: rivals, not teams
      blanks:
        tally: {title: What is counted, from: own_counter}
        lead: {title: How far ahead, control: amount, default: 3}
      put:
        <clear_lead>:
          when: {if foe: <tally> >= foe.<tally> + <lead>, else: all(<tally> >= foes.<tally> + <lead>)}
          win: yes
    sudden_death:
      title: Sudden death
      about: If the bout ends level on points, the leaders roll until one rolls highest, and wins.
      needs: rivals, outermost, last, scored, points_decide, not teams
      blanks: {dice: *dice}
      uses: *points
      put:
        <sudden_death>:
          when:
            if foe: <points> == foe.<points>
            else: <points> == max(everyone.<points>) and any(others.<points> == <points>)
          repeat: forever
          steps:
            <decider>: {roll: <dice>}
            <settled>:
              when:
                if foe: <decider> > foe.<decider>
                else: all(<decider> > others.<decider> where others in <sudden_death>)
              win: sudden death
    win_when:
      title: Win at once
      about: A knockout blow, a bullseye, the finishing line.
      blanks:
        test: &happens {title: When, control: condition, default: *a_happening}
        reason: {title: What the result calls it, control: words, default: a master stroke}
      put:
        <outright>: {when: <test>, win: <reason>}
    party_fails:
      title: The party fails at once
      about: The boat sinks, the alarm is raised, the roof comes down.
      needs: challenge
      blanks:
        called: {title: What it is called, control: name, default: disaster}
        test:
          title: When
          control: condition
          default: {if shared_counter: <shared_counter> >= 10, else: *a_happening}
      put:
        <called>: {when: <test>, end: bout}
    hold_out:
      title: Succeed by lasting to the end
      about: The party succeeds if it gets this far.
      needs: challenge, outermost, last
      blanks:
        reason: {title: What the result calls it, control: words, default: held out}
      put:
        <lasted>: {win: <reason>}
    lose_when:
      title: Lose at once
      about: Whoever it happens to is beaten. Any others go on.
      recipes: [some-to-drop-out-while-the-rest-go-on]
      blanks:
        test:
          title: When
          control: condition
          default:
            if roll: natural(<roll>) <= <worst>
            if figure: <figure> <= 1
            if counter: <counter> >= 5
            else: seat == 1
        reason: {title: What the result calls it, control: words, default: a bad slip}
      put:
        <undone>: {when: <test>, lose: <reason>}
    save_or_lose:
      title: Roll to stay in
      about: Whoever falls short of the number is beaten.
      recipes: [a-survivor-who-must-play-on]
      needs: not mid_choices
      blanks:
        dice: *dice
        mark: {title: The number to reach, control: amount, default: {if loop: 2 + <loop>, else: 5}}
        reason: {title: What the result calls it, control: words, default: worn out}
      put:
        <staying_power>: {roll: <dice>}
        <drops_out>: {when: <staying_power> < <mark>, lose: <reason>}
    saving_throw:
      title: A saving throw
      about: Only those whom something befalls roll. They lose the bout unless they roll low enough.
      needs: not mid_choices
      blanks:
        called: {title: What the roll is called, control: name, default: saving_throw}
        test: *test
        dice: {title: The roll, control: dice, default: d20}
        mark: {title: The most that saves them, control: amount, default: {"if column, not bonus": <column>, else: 10}}
        reason: {title: What the result calls it, control: words, default: a failed save}
      put:
        <called>:
          when: <test>
          roll: <dice>
          first:
            <saved>: {when: <called> <= <mark>, say: $name is saved}
            <not_saved>: {lose: <reason>}
    strikes:
      title: Three strikes and you lose
      about: Counts each time that something happens, up to a limit.
      blanks:
        test:
          title: What counts as a strike
          control: condition
          default: {if roll: natural(<roll>) <= <worst>, if figure: <figure> <= 1}
        limit: {title: Strikes that lose, control: amount, default: 3}
      with: {counters: {<strikes>: 0}}
      put:
        <warned>: {when: <test>, add: {<strikes>: 1}, say: $name is warned}
        <struck_out>: {when: <strikes> >= <limit>, lose: struck out}
    stop_early:
      title: Stop the rounds early
      about: When it happens to anyone, the loop ends for all.
      blanks:
        ended: {title: Which loop, from: endable}
        test: *happens
      put:
        <halt>: {when: <test>, end: <ended>}

- group: Rounds and turns
  in: step
  needs: bout, not gm
  patterns:
    rounds:
      title: A number of rounds
      about: A loop, with a roll in it to start you off. Move other steps into it.
      blanks:
        called: {title: What one is called, control: name, default: round}
        times: {title: How many, control: amount, default: 3}
        dice: {title: What is rolled and scored in each, control: dice, default: d6}
      uses: *points
      put:
        <called>:
          repeat: <times>
          steps: &a_scoring_roll
            <gain>: {roll: <dice>, add: {<points>: <gain>}}
    until_won:
      title: Repeat until someone wins
      about: Each round, everyone rolls and moves on by that much. The first past the post wins.
      needs: outermost
      blanks:
        called: {title: What a round is called, control: name, default: lap}
        dice: {title: The roll, control: dice, default: d6}
        goal: {title: How far it is to the post, control: amount, default: 20}
      with: {counters: {<distance>: 0}}
      put:
        <called>:
          repeat: forever
          steps:
            <stride>: {roll: <dice>, add: {<distance>: <stride>}}
            <past_the_post>:
              when: <distance> >= <goal> and <distance> == max(everyone.<distance>)
              win: yes
    take_turns:
      title: Take turns
      about: One at a time takes all the steps inside. It starts with a roll, to change as you like.
      recipes: [to-take-turns, to-go-round-the-table-from-the-last-loser]
      needs: not turn
      blanks:
        order: {title: In what order, control: choice, default: seat order}
        dice: {title: What is rolled and scored in a turn, control: dice, default: d6}
      uses: *points
      put:
        <go>: {turns: <order>, steps: *a_scoring_roll}
    initiative:
      title: Roll for initiative, and take turns
      about: The highest goes first, and a tie is settled by lot.
      recipes: [to-take-turns]
      needs: rivals, not turn
      blanks:
        speed: {title: The roll for initiative, control: dice, default: d20}
        dice: {title: What is rolled and scored in a turn, control: dice, default: d6}
      uses: *points
      put:
        <initiative>: {roll: <speed>}
        <go>: {turns: [highest <initiative>, random], steps: *a_scoring_roll}
    only_if:
      title: Steps for only some
      about: A group of steps under one condition. Move other steps into it.
      blanks:
        test: *test
        dice: {title: What they roll and score, control: dice, default: d6}
      uses: *points
      put:
        <extra>: {when: <test>, steps: *a_scoring_roll}
    lose_a_turn:
      title: Miss a turn
      about: Whoever is stunned skips what follows this step, once. Put it first in the turn.
      recipes: [to-lose-a-turn]
      needs: turn
      goes: first
      blanks:
        dice: {title: A roll to keep your wits, control: dice, default: d6}
        mark: {title: The number to reach, control: amount, default: 2}
      uses: {counters: {<stunned>: {start: no, about: Misses the next turn}}}
      put:
        <recover>: {when: <stunned>, set: {<stunned>: no}, say: $name misses a turn, leave: <skippable>}
        <wits>: {roll: <dice>}
        <dazed>: {when: <wits> < <mark>, set: {<stunned>: yes}, say: $name will miss the next turn}
    judges:
      title: A panel of judges
      about: A roll before each judge, some of whom are harder to please.
      recipes: [a-panel-of-judges]
      blanks: {dice: *dice}
      uses: *points
      with: {menus: {<judges>: {<miller>: {wants: 8}, <reeve>: {wants: 12}, <bishop>: {wants: 15}}}}
      put:
        <judge>:
          repeat: <judges>
          steps:
            <showing>: {roll: <dice>}
            <pleased>:
              when: <showing> >= <judge>.wants
              add: {<points>: 1}
              say: $name pleases the $<judge>
    do_procedure:
      title: Take a procedure's steps
      about: Steps that are written once, under Procedures.
      recipes: [the-same-steps-in-several-places]
      blanks:
        which: {title: Which procedure, from: procedure}
      put:
        <routine>: {do: <which>}

- group: Choices
  in: step
  needs: bout, not gm
  patterns:
    secret_move:
      title: Pick a move in secret
      about: Each move beats one other, as in rock, paper, scissors. They are kept in a menu.
      recipes: [the-last-move]
      needs: rivals, together
      blanks:
        one: {title: The first move, control: name, default: lunge}
        two: {title: The move that the first beats, control: name, default: feint}
        three: {title: The move that the second beats, about: It beats the first, control: name, default: parry}
        worth: *worth
      uses: *points
      with: {menus: {<moves>: {<one>: {beats: <two>}, <two>: {beats: <three>}, <three>: {beats: <one>}}}}
      put:
        <move>: {secret: yes, choose: <moves>, ask: "Which move do you make?"}
        <outwits>:
          when: {if foe: <move>.beats == foe.<move>, else: any(foes.<move> == <move>.beats)}
          add: {<points>: <worth>}
          say: $name's $<move> wins through
    safe_or_bold:
      title: Play safe, or take a risk
      about: Each picks from a menu. The harder the roll, the more it scores.
      blanks: {dice: *dice}
      uses: *points
      with: {menus: {<risks>: {<safe>: {need: 6, worth: 1}, <bold>: {need: 14, worth: 2}}}}
      put:
        <risk>:
          choose: <risks>
          ask: How much do you risk?
          default: {prefer: highest <risk>.worth * (21 - <risk>.need)}
        <venture>: {roll: <dice>}
        <pays_off>:
          when: <venture> >= <risk>.need
          add: {<points>: <risk>.worth}
          say: $name's $<risk> play comes off
    plain_choice:
      title: Choose one of a few things
      about: Later steps can ask what was chosen.
      recipes: [options-that-are-not-always-open]
      blanks:
        called: {title: What the choice is called, control: name, default: stance}
        among: {title: What can be chosen, control: list, default: "<high>, <low>"}
        hidden: {title: Chosen in secret, control: yes/no, default: "no", unsaid: "no"}
      put:
        <called>: {secret: <hidden>, choose: <among>}
    from_menu:
      title: Choose from a menu
      about: Later steps can read what the menu says of the choice.
      blanks:
        called: {title: What the choice is called, control: name, default: choice}
        among: {title: Which menu, from: menu}
      put:
        <called>: {choose: <among>}
    reroll_once:
      title: A reroll once a bout
      about: After seeing a roll, each may throw it again. Put it before the step that uses the roll.
      recipes: [to-decide-after-seeing-a-roll, a-reroll-once-a-tournament]
      blanks:
        thrown: {title: Which roll, from: any_roll}
        times: {title: Rerolls that each has, control: amount, default: 1}
        poor: {title: Made-up entrants use it on dice below, control: amount, default: {if roll: <middle>, else: 2}}
        lasting: {title: They must last the whole tournament, control: yes/no, default: "no"}
      with: {counters: {<rerolls>: {start: <times>, carry: <lasting>, about: Rerolls left}}}
      put:
        <try_again>:
          when: <rerolls> > 0
          choose: [yes, no]
          ask: Do you roll again?
          default: natural(<thrown>) < <poor>
          otherwise: no
        <second_try>: {when: <try_again>, reroll: <thrown>, add: {<rerolls>: -1}}
    special_move:
      title: A special move, once a bout
      about: Each may declare it for a bonus to the next roll. Add the bonus to that roll by its name.
      goes: first
      blanks:
        called: {title: What the bonus is called, control: name, default: boost}
        amount: {title: How much it is, control: amount, default: 5}
        times: {title: Uses that each has, control: amount, default: 1}
      with: {counters: {<special_moves>: {start: <times>, about: Special moves left}}}
      put:
        <go_all_out>:
          when: <special_moves> > 0
          choose: [yes, no]
          ask: Do you use your special move?
          default: yes
          otherwise: no
        <all_out>:
          set: {<called>: <amount> if <go_all_out> else 0}
          add: {<special_moves>: -1 if <go_all_out> else 0}
    double_once:
      title: Double a round's score, once a bout
      about: Each says at the start of a round whether to use it. Put it after the steps that score.
      needs: loop, together, scored
      blanks:
        called: {title: What it is called, control: name, default: lucky_charm}
        times: {title: Uses that each has, control: amount, default: 1}
      uses: *points
      with: {counters: {<doubles_left>: <times>}}
      ahead:
        <called>:
          when: <doubles_left> > 0
          choose: [yes, no]
          ask: Do you double this score?
          default: yes
          otherwise: no
        <note_the_score>: {quiet: yes, set: {<score_so_far>: <points>}}
      put:
        <doubled>:
          when: <called>
          stacks: yes
          add: {<points>: <points> - <score_so_far>, <doubles_left>: -1}
          say: $name's score is doubled
    spend:
      title: Spend luck on a roll
      about: Each has a store of points to add to their rolls. Put it before the step that uses the roll.
      blanks:
        changed: {title: What it adds to, from: figure}
        store: {title: Luck at the start, control: amount, default: 3}
      with: {counters: {<luck>: {start: <store>, about: Points left to add to a roll}}}
      put:
        <spend>:
          choose: 0 to <luck>
          ask: How much luck do you spend?
          default: min(1, <luck>)
          add: {<changed>: <spend>, <luck>: -<spend>}
    wager:
      title: A wager
      about: Each stakes part of a purse on a roll. What they win or lose goes on their score too.
      recipes: [to-choose-a-number]
      needs: not challenge
      blanks:
        store: {title: The purse at the start, control: amount, default: 4}
        dice: {title: The roll, control: dice, default: d6}
        mark: {title: The number that wins, control: amount, default: 4}
      uses: *points
      with: {counters: {<purse>: {start: <store>, about: What is left to stake}}}
      put:
        <stake>:
          choose: 0 to <purse>
          ask: How much do you stake?
          default: floor(<purse> / 2)
          add: {<purse>: -<stake>}
        <toss>:
          roll: <dice>
          add: {<points>: <stake> if <toss> >= <mark> else -<stake>}
    sealed_bid:
      title: A sealed bid
      about: A prize is rolled for, and each bids in secret. The highest pays, and scores it.
      needs: rivals, together
      blanks:
        store: {title: Coins at the start, control: amount, default: 5}
        dice: {title: What the prize is worth, control: dice, default: d6}
      uses: *points
      with: {counters: {<coins>: {start: <store>, about: What is left to bid}}}
      put:
        <lot>: {shared: yes, roll: <dice>}
        <offer>: {secret: yes, choose: 0 to <coins>, ask: "What do you bid?"}
        <sold>:
          when: {if foe: <offer> > foe.<offer>, else: all(<offer> > foes.<offer>)}
          add: {<points>: <lot>, <coins>: -<offer>}
          say: Sold to $name
    choose_a_target:
      title: Choose an opponent
      about: Later steps can read that one's figures, or add to their counters.
      recipes: [to-choose-a-target]
      needs: rivals, not foe
      blanks:
        called: {title: What the one chosen is called, control: name, default: target}
      put:
        <called>: {when: count(foes) > 0, choose: foes, ask: "Whom do you pick on?"}
    push_your_luck:
      title: Push your luck
      about: Keep rolling to build up a pile, and bank it before a bad roll loses it all.
      blanks:
        dice: {title: The roll, control: dice, default: d6}
        bust: {title: The pile is lost on this or less, control: amount, default: 1}
        enough: {title: Made-up entrants stop at, control: amount, default: 12}
      uses: *points
      with: {counters: {<pile>: {start: 0, about: Not banked yet}}}
      put:
        <streak>:
          repeat: 20
          steps:
            <chance>: {roll: <dice>, add: {<pile>: <chance>}}
            <busted>: {when: <chance> <= <bust>, set: {<pile>: 0}, say: $name goes bust, leave: <streak>}
            <press_on>: {choose: [yes, no], ask: "Do you roll again?", default: <pile> < <enough>}
            <stops>: {when: not <press_on>, leave: <streak>}
        <bank>: {set: {<points>: <points> + <pile>, <pile>: 0}}
    used_up:
      title: Tricks that get used up
      about: Each can be played only once in a bout, and scores what its menu says.
      recipes: [options-that-get-used-up, a-move-only-if-there-is-one]
      uses: *points
      with:
        menus: {<tricks>: {<flourish>: {worth: 1}, <taunt>: {worth: 2}, <stunt>: {worth: 3}}}
        counters: {<tricks_left>: {holds: <tricks>, start: all}}
      put:
        <trick>:
          when: count(<tricks_left>) > 0
          take: <tricks_left>
          default: {prefer: highest <trick>.worth}
          add: {<points>: <trick>.worth}
    ruling:
      title: A ruling from the GM
      about: For a boast, a song or a disguise, you award the points at the table.
      recipes: [a-ruling-from-the-gm]
      blanks:
        question: {title: What you are asked, control: sentence, default: "How well did $name do?"}
        most: {title: The most that you can award, control: amount, default: 3}
        usual: {title: The award when nobody is asked, control: amount, default: 1}
      uses: *points
      put:
        <award>: {choose: 0 to <most>, by: gm, default: <usual>, ask: <question>, add: {<points>: <award>}}

- group: Dice and tables
  in: step
  needs: bout, not gm
  patterns:
    pool:
      title: A pool of dice
      about: Each die that is high enough scores a point.
      recipes: [a-pool-of-dice, ones-that-cancel-successes, two-sixes-to-count-for-more]
      blanks:
        many: {title: How many dice, control: amount, default: 5}
        sides: {title: Sides on each, control: amount, default: 6}
        mark: {title: What a die must show, control: amount, default: 5}
      uses: *points
      put:
        <pool>: {roll: successes(<many>d<sides> >= <mark>), add: {<points>: <pool>}}
    keep_best:
      title: Roll several, and keep the best
      about: The dice that are kept are added up, and scored.
      recipes: [roll-and-keep]
      blanks:
        many: {title: How many dice, control: amount, default: 4}
        sides: {title: Sides on each, control: amount, default: 6}
        kept: {title: How many are kept, control: amount, default: 2}
      uses: *points
      put:
        <best_dice>: {roll: <many>d<sides>kh<kept>, add: {<points>: <best_dice>}}
    wild_die:
      title: A wild die
      about: Two dice that both explode. The better counts, and scores if it reaches a number.
      recipes: [a-wild-die]
      blanks:
        die: {title: The contestant's own die, control: dice, default: d8}
        mark: {title: The number to reach, control: amount, default: 4}
      uses: *points
      put:
        <trait>: {roll: "max(<die>!, d6!)"}
        <trait_holds>: {when: <trait> >= <mark>, add: {<points>: 1}}
    matched_sets:
      title: Throw for matching dice
      about: Throw a handful, throw any of them again, and score the most of a kind.
      recipes: [to-keep-some-dice, matched-sets, to-push-a-roll]
      blanks:
        many: {title: How many dice, control: amount, default: 5}
      uses: *points
      put:
        <handful>: {roll: <many>d6}
        <pick_up>: {reroll: any of <handful>, default: <handful> != set_face(<handful>)}
        <of_a_kind>: {add: {<points>: largest_set(<handful>)}}
    random_event:
      title: Roll on a table
      about: Each row names what happens, and the points that it brings. Change them under Tables.
      recipes: [degrees-of-success]
      uses: *points
      with:
        tables:
          <events>:
            columns: [event, worth]
            1 or less: [<mishap>, -1]
            2 to 5: [<quiet_spell>, 0]
            6 or more: [<lucky_break>, 1]
      put:
        <fortune>:
          roll: d6
          add: {<points>: "<events>(<fortune>, worth)"}
          say: $name has a ${<events>(<fortune>, event)}
    hit_location:
      title: Roll for where a blow lands
      about: One table gives the place, and another what it is worth.
      recipes: [armour-by-location]
      uses: *points
      with:
        tables:
          <places>: {2 or less: <legs>, 3 to 5: <body>, 6 or more: <head>}
          <place_worth>: {<legs>: 1, <body>: 2, <head>: 3}
      put:
        <spot>: {roll: <places>(d6), add: {<points>: <place_worth>(<spot>)}}

- group: Cards
  in: step
  needs: bout, not gm
  patterns:
    deal:
      title: Deal a hand of cards
      about: From the usual 52, into a hand that only its owner sees.
      recipes: [a-deck-that-is-reshuffled]
      blanks:
        many: {title: Cards for each, control: amount, default: 3}
      uses:
        counters:
          <pack>: &pack {holds: standard pack, start: all, shared: yes}
          <hand>: &hand {holds: standard pack, secret: yes}
      put:
        <shuffle>: {when: count(<pack>) < <many> * count(everyone), set: {<pack>: all}}
        <deal>: {draw: <many> from <pack>, add: {<hand>: <deal>}}
    play_a_card:
      title: Play a card, and the highest scores
      about: Each plays one from their hand, and draws one first if it is empty. Aces are high.
      recipes: [to-take-tricks, to-show-secrets-one-at-a-time]
      needs: rivals, together
      blanks: {worth: *worth}
      uses: {counters: {<points>: 0, <pack>: *pack, <hand>: *hand}}
      put:
        <shuffle>: &shuffle {when: count(<pack>) < count(everyone), set: {<pack>: all}}
        <top_up>: {when: count(<hand>) == 0, draw: <pack>, add: {<hand>: <top_up>}}
        <card>: {secret: yes, take: <hand>, default: {prefer: highest <card>.ace_high}}
        <high_card>:
          when: &highest_card
            if foe: <card>.ace_high > foe.<card>.ace_high
            else: all(<card>.ace_high > foes.<card>.ace_high)
          add: {<points>: <worth>}
          say: $name's $<card> takes it
    draw_a_card:
      title: Draw a card, and score it
      about: From 1 for an ace to 13 for a king. The pack is shuffled when it runs out.
      recipes: [a-deck-that-is-reshuffled]
      uses: {counters: {<points>: 0, <pack>: *pack}}
      put:
        <shuffle>: *shuffle
        <card>: {draw: <pack>, add: {<points>: <card>.value}}

- group: Teams, crowds and monsters
  in: step
  needs: bout, not gm
  patterns:
    team_total:
      title: Add up a team's rolls
      about: Every member rolls, and the total goes on a score that the team shares.
      recipes: [a-teams-total]
      needs: teams, together
      blanks: {dice: {title: Each member's roll, control: dice, default: d6}}
      with: {counters: {<team_score>: {shared: team}}}
      put:
        <pull>: {roll: <dice>, add: {<team_score>: <pull>}}
    monster:
      title: A monster strikes
      about: You roll for it. It picks on one contestant at random, who is beaten at no hit points.
      needs: not mid_choices
      blanks:
        dice: {title: Its damage, control: dice, default: d8}
        health_at_first: {title: A contestant's hit points, control: amount, default: 10}
      uses: {counters: {<health>: {start: <health_at_first>, about: Hit points left}}}
      put:
        <monster>:
          who: gm
          steps:
            <prey>: {draw: everyone}
            <maul>: {roll: <dice>, add: {<prey>.<health>: -<maul>}}
        <felled>: *felled
    shared_goal:
      title: Work together toward a goal
      about: Every roll adds to the party's progress, and they succeed when there is enough.
      recipes: [a-partys-challenge]
      needs: challenge
      blanks:
        dice: {title: The roll, control: dice, default: d6}
        goal: {title: Progress needed, control: amount, default: 3 * count(everyone)}
      with: {counters: {<work_done>: {shared: yes}}}
      put:
        <toil>: {roll: <dice>, add: {<work_done>: <toil>}}
        <finished>: {when: <work_done> >= <goal>, win: yes}
    successes_before_failures:
      title: So many successes before so many failures
      about: Each in turn rolls against a number, round and round, until the party has enough of either.
      recipes: [a-partys-challenge]
      needs: challenge, outermost
      blanks:
        dice: *dice
        mark: {title: The number to reach, control: amount, default: 12}
        goal: {title: Successes needed, control: amount, default: 4}
        limit: {title: Failures that end it, control: amount, default: 3}
      with: {counters: {<passes>: {shared: yes}, <failures>: {shared: yes}}}
      put:
        <round>:
          repeat: forever
          steps:
            <go>:
              turns: seat order
              steps:
                <attempt>:
                  roll: <dice>
                  first:
                    <made_it>: {when: <attempt> >= <mark>, add: {<passes>: 1}, say: $name succeeds}
                    <fell_short>: {add: {<failures>: 1}, say: $name falls short}
                <through>: {when: <passes> >= <goal>, win: yes}
                <beaten>: {when: <failures> >= <limit>, end: bout}
    tug_of_war:
      title: A tug of war
      about: One marker is pulled both ways, until it is over somebody's line.
      recipes: [a-pot-or-a-marker]
      needs: foe, outermost
      blanks:
        dice: {title: The pull, control: dice, default: d6}
        line: {title: How far off each line is, control: amount, default: 5}
      with: {counters: {<ribbon>: {shared: yes, about: Above 0 is toward the first seat}}}
      put:
        <heave>:
          repeat: forever
          steps:
            <pull>: {roll: <dice>, add: {<ribbon>: <pull> if seat == 1 else -<pull>}}
            <over_the_line>: {when: (<ribbon> if seat == 1 else -<ribbon>) >= <line>, win: yes}

- group: After a bout
  in: step
  needs: afterwards
  patterns:
    prize_for_a_bout:
      title: A purse for the winner
      about: It adds up over the tournament, and is listed at the end.
      blanks: {dice: {title: Gold won, control: dice, default: 2d6}}
      uses: &gold {counters: {<gold>: {start: 0, carry: yes, report: has $<gold> gold}}}
      put:
        <winnings>: {when: won, roll: <dice>, add: {<gold>: <winnings>}}
    lasting_wounds:
      title: Wounds that last
      about: The beaten take a wound, and whoever has too many leaves the tournament.
      blanks: {limit: {title: Wounds that put someone out, control: amount, default: 3}}
      with: {counters: {<scars>: {start: 0, carry: yes, report: "wounds: $<scars>"}}}
      put:
        <wounded>: {when: {if challenge: not won, else: not won and not drew}, add: {<scars>: 1}}
        <too_hurt>: {when: <scars> >= <limit>, out: too hurt to go on}
    rest:
      title: Recover between bouts
      about: Cuts down a counter that lasts from bout to bout.
      recipes: [part-of-something-to-last-into-the-next-bout]
      blanks:
        tally: {title: Which counter, from: carried}
        amount: {title: How much comes off, control: amount, default: 1}
      put:
        <rest>: {set: {<tally>: "max(0, <tally> - <amount>)"}}

- group: At the end of the tournament
  in: step
  needs: ceremony
  patterns:
    prize:
      title: A prize
      about: For the champion, or for whoever else you say.
      blanks:
        test: &champion
          {title: For whom, control: condition, default: {if challenge: success, else: champion}}
        dice: {title: Gold won, control: dice, default: 10 * 3d6}
      uses: *gold
      put:
        <prize>: {when: <test>, roll: <dice>, add: {<gold>: <prize>}}
    honour:
      title: Words from the herald
      about: A line for the end of the account.
      blanks:
        test: *champion
        words: {title: The words, control: sentence, default: $name is crowned with laurel}
      put:
        <laurels>: {when: <test>, say: <words>}

- group: Outcomes
  in: case
  patterns:
    case_that_scores:
      title: An outcome that scores
      about: Only the first outcome that fits is taken, so their order matters.
      needs: bout, not gm, not cases_set
      blanks:
        called: {title: What it is called, control: name, default: fine_work}
        test: *happens
        tally: *tally
        worth: *worth
      uses: *score
      goes: first
      put:
        <called>: {when: <test>, add: *scores}
    copied_case:
      title: An outcome like another
      about: It does the same things, under a condition of its own.
      needs: bout
      blanks:
        called: {title: What it is called, control: name, default: special_case}
        model: {title: A copy of, from: plain_case}
        test:
          title: When
          control: condition
          default: {if roll: natural(<roll>) == <middle>, if figure: <figure> == 5, else: seat == 1}
      goes: first
      copy: {name: <called>, like: <model>, but: {when: <test>}}
    critical_case:
      title: A critical hit
      about: When the dice come up high enough, before any bonus, this is taken in place of the rest.
      needs: bout, not gm, not cases_set
      blanks:
        thrown: *thrown
        face: *face
        tally: *tally
        worth: {title: Points that it scores, control: amount, default: 3}
      uses: *score
      goes: first
      put:
        <critical>: {when: natural(<thrown>) >= <face>, add: *scores, say: A critical hit by $name!}
    case_that_loses:
      title: An outcome that loses the bout
      about: Whoever it happens to is beaten.
      needs: bout, not gm
      blanks:
        test:
          title: When
          control: condition
          default: {if roll: natural(<roll>) <= <worst>, if figure: <figure> <= 1, else: seat == 1}
        reason: {title: What the result calls it, control: words, default: a bad slip}
      goes: first
      put:
        <disaster>: {when: <test>, lose: <reason>}
    case_that_is_told:
      title: An outcome that is only told
      about: It changes nothing, until you give it more to do.
      needs: not cases_set
      blanks:
        called: {title: What it is called, control: name, default: near_thing}
        test:
          title: When
          control: condition
          default: {if figure: <figure> == 5, if bout: seat == 1, else: is_player}
        words: {title: The words, control: sentence, default: The crowd gasps}
      goes: first
      put:
        <called>: {when: <test>, say: <words>}
    anything_else:
      title: Anything else
      about: For whoever fits none of the other outcomes.
      needs: open, last
      blanks:
        words: {title: The words, control: sentence, default: Nothing comes of it}
      put:
        <no_effect>: {say: <words>}
