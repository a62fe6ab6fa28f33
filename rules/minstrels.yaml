tourney: 1
name: The Minstrels
about: >
  The minstrels play to each judge in turn, and each judge votes for the best. No song may be
  played twice, so choose between your own gifts and the judge's taste.

options:
  rounds: {default: 1, range: 1 or more, about: Times before the whole panel}
  taste: {default: 3, range: 0 or more, about: What a judge's like adds and a dislike takes off}

contestant:
  name: {npc: Merry $name}
  charisma: {default: 10, range: 1 to 30, also: [cha], npc: 2d4 + 9}
  dexterity: {default: 10, range: 1 to 30, also: [dex], npc: 3d6}
  constitution: {default: 10, range: 1 to 30, also: [con], npc: 3d6}
  intelligence: {default: 10, range: 1 to 30, also: [int], npc: 3d6}
  wisdom: {default: 10, range: 1 to 30, also: [wis], npc: 3d6}
  tactic: steady

menus:
  songs:                          # each names the column that it uses
    saga:   {ability: constitution}
    reel:   {ability: dexterity}
    satire: {ability: intelligence}
    lament: {ability: wisdom}
  judges:
    innkeeper: {likes: reel,   dislikes: lament}
    abbess:    {likes: lament, dislikes: satire}
    duke:      {likes: satire, dislikes: reel}

counters:
  points: {about: Votes}
  applause: 0
  repertoire: {holds: songs, start: all}

formulas:
  bonus(score): floor((score - 10) / 2)
  favour: taste if song == judge.likes else -taste if song == judge.dislikes else 0

seats: 2 to 8
bout:
  round:
    repeat: rounds
    steps:
      judge:
        repeat: judges
        steps:
          fresh_songs: {when: count(repertoire) == 0, set: {repertoire: all}}
          song:
            explain: Choose a song from your Repertoire, and cross it off. All name theirs at once.
            take: repertoire
            ask: What do you play for the $judge, who likes a ${judge.likes} but not a ${judge.dislikes}?
          performance:
            roll: d20 + bonus(charisma) + bonus(song.ability) + favour
            add: {applause: performance}
            say: $name plays a $song for the $judge
          vote:
            when: performance >= max(others.performance)
            add: {points: 1}
            say: The $judge rises to applaud $name
winner: [highest points, highest applause, highest performance]

tactics:
  steady:
    about: The song with the best total of gift and taste
    song: {prefer: highest bonus(song.ability) + favour}
  flatterer:
    about: The song that the judge likes best
    song: {prefer: [highest favour, highest song.ability]}
  proud:
    about: Its own best song
    song: {prefer: [highest song.ability, highest favour]}

tournament:
  heats: {format: heats, size: 4}

examples:
  taste_outweighs_a_better_roll:
    given:
      Ann: {song: reel, performance: 9}
      Bob: {song: lament, wisdom: 12, performance: 13}
    expect:
      Ann: {performance: 12, points: 1}
      Bob: {performance: 11, points: 0}
  the_songs_come_back_once_all_are_played:
    given:
      Ann: {repertoire: [saga], song: [saga, saga], performance: [10, 10]}
      Bob: {song: [saga, reel], performance: [10, 2]}
    expect:
      Ann: {fresh_songs: 1, points: 2}
      Bob: {points: 1}
  equal_minstrels_are_level:
    given: {Ann: {}, Bob: {}}
    chances:
      Ann: {won: 45% to 55%, vote: 85% to 95%}
  charisma_helps_but_does_not_decide:
    given: {Ann: {charisma: 14}, Bob: {}}
    chances:
      Ann: {won: 59% to 70%}
