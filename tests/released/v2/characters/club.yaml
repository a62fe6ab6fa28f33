character_format: Our club's sheets
contains: '"party"'
characters: party
let:
  might: body.might
columns:
  name: called
  strength, str: 10 + 2 * $might
  wits: '$exists(body.mind) ? body.mind : null'
  military_saddle: '"saddle" in kit'
