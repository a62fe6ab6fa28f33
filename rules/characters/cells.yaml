# What a note in brackets does to a figure in a spreadsheet, as in "16 (chain shirt, shield)".
# A query is given the cell's figure and note, the note in its heading, and the contest's $columns.
character_format: notes in a roster's cells
extends: shields
contains: '(?i)shield|buckler|pavise|\btarge\b'

columns:
  # Only a contest with a column for the shield adds one. People write "+2 shield" for a plain one.
  armor_class, ac: |
    $not($exists($columns[$contains($, "shield")])) ? figure
    : $contains(note & "," & heading, /\+ ?2 shield|shield,? \+ ?2|(?:^|,)\s*\+ ?shield/i)
      ? $error("it is not clear how much of it is a shield")
    : $less_shield(figure, $_names_shield(note) ? note : heading)
