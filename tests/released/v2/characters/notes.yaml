character_format: Notes from the herald
reads: text
contains: 'of strength'
characters: $match($, /(\w+) of strength (\d+)/)
columns:
  name: groups[0]
  strength: $number(groups[1])
